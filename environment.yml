name: cuda-image-features
channels:
  - conda-forge
dependencies:
  - libitk-devel=5.4.7
  - benchmark
  - cmake>=3.24
  - gtest
  - ninja
  - zlib-ng
  # build.sh leaves these out where nvcc is installed.
  - cuda-nvcc=13.0
  - cuda-cudart-static=13.0
