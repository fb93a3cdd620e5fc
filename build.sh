#!/usr/bin/env bash
# Builds the module in ./build and runs the demo, the tests or the benchmark, or installs it in ./build/install,
# or builds the plug-in for ITK_AUTOLOAD_PATH in ./build/plugin.
# The tests include those of the Python package, which is installed in ./build/venv.
# Further arguments go to CMake. CUDA_FEATURES_PRESET names another of CMakePresets.json, which builds in ./build/<name>.
set -euo pipefail
cd "$(dirname "$0")"

preset=${CUDA_FEATURES_PRESET:-release}
if [[ $preset == release ]]; then build=build; else build=build/$preset; fi

case "${1:-}" in
  demo) target=GradientDemo options=(-DBUILD_TESTING=OFF) ;;
  test) target=all options=(-DBUILD_TESTING=ON) ;;
  benchmark) target=CudaImageFeaturesBenchmark options=(-DCudaImageFeatures_BUILD_BENCHMARK=ON) ;;
  install) target=install options=(-DBUILD_TESTING=OFF "-DCMAKE_INSTALL_PREFIX=$PWD/$build/install") ;;
  plugin) target=CudaImageFeaturesPlugin options=(-DBUILD_TESTING=OFF) ;;
  *) echo "Usage: ./build.sh demo|test|benchmark|install|plugin [CMake options]" >&2; exit 2 ;;
esac

run=(env)
nvcc=$(command -v "${CUDACXX:-nvcc}" || true)
if [[ -z ${ITK_DIR:-} || -z $nvcc ]]; then
  env=$PWD/.env
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "Install micromamba, mamba or conda; or install the CUDA Toolkit (nvcc), CMake, GoogleTest" \
      "and ITK 5.4 or later, and set ITK_DIR." >&2
    exit 1
  }
  packages=$(if [[ -n $nvcc ]]; then grep -v -- '- cuda-' environment.yml; else cat environment.yml; fi)
  if [[ $packages != "$(cat "$env/packages.yml" 2>/dev/null)" ]]; then
    rm -rf "$env" && mkdir -p build && echo "$packages" >build/packages.yml
    "$conda" env create --yes --prefix "$env" --file build/packages.yml
    mv build/packages.yml "$env"
  fi
  # The environment's compilers need it active; the system's must not see its libraries first.
  if [[ -z $nvcc ]]; then run=("$conda" run --prefix "$env"); else PATH=$PATH:$env/bin; fi
  options+=("-DCMAKE_PREFIX_PATH=$env")
fi
if [[ -n ${ITK_DIR:-} ]]; then options+=("-DITK_DIR=$ITK_DIR" -DCudaImageFeatures_USE_MODULE_MACROS=OFF); fi

if "${run[@]}" ninja --version >/dev/null 2>&1; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
"${run[@]}" cmake --preset "$preset" "${options[@]}" "${@:2}"
"${run[@]}" cmake --build --preset "$preset" --parallel "$jobs" --target "$target"
case "$1" in
  demo)
    "$build/examples/GradientDemo/GradientDemo" test/Input/KmeansTest_T1UCharRaw.nii.gz \
      "$build/gradient.nrrd" "$build/gradient.png"
    ;;
  test)
    "${run[@]}" ctest --preset "$preset" --parallel "$jobs"
    python3 -m venv "$build/venv"
    strict=$(sed -n 's/^CudaImageFeatures_WARNINGS_AS_ERRORS:BOOL=//p' "$build/CMakeCache.txt")
    # ITK_DIR would ask for ITK's wrapping too. The cache file makes pip reuse the kernels that were just compiled.
    "${run[@]}" env -u ITK_DIR "$build/venv/bin/pip" install --quiet '.[test]' -Cbuild-dir="$build/python" \
      "-Ccmake.args=-C$PWD/$build/test/build/ReuseCache.cmake" \
      -Ccmake.define.CudaImageFeatures_PORTABLE=OFF -Ccmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON \
      "-Ccmake.define.CudaImageFeatures_WARNINGS_AS_ERRORS=$strict"
    "$build/venv/bin/pytest" -o cache_dir="$build/pytest"
    ;;
  benchmark) "$build/benchmark/CudaImageFeaturesBenchmark" ;;
  plugin) printf 'To use the plug-in: export ITK_AUTOLOAD_PATH=%q\n' "$PWD/$build/plugin" ;;
esac
