find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN itk_cuda_features
  src/Bias.cxx
  src/Demons.cxx
  src/Detectors.cxx
  src/Differences.cxx
  src/Execution.cxx
  src/Gaussians.cxx
  src/Intensities.cxx
  src/Masks.cxx
  src/Matching.cxx
  src/Memory.cxx
  src/Module.cxx
  src/Registration.cxx
  src/Resampling.cxx
  src/Smoothing.cxx
  src/Threads.cxx)
cuda_features_set_compile_options(_core)
# The operators that stand in for SimpleITK on the CPU are the core's private ones. Under ITK's macros,
# linking the core does not bring its public headers either.
target_include_directories(_core PRIVATE $<TARGET_PROPERTY:CudaImageFeatures::Core,INCLUDE_DIRECTORIES>)
target_compile_definitions(_core PRIVATE PACKAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE CudaImageFeatures::Core CUDA::cudart_static)
# Keeps this CUDA runtime apart from those of PyTorch and CuPy.
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# ITK's wrapping installs itself as this component, and a wheel takes no other.
install(TARGETS _core LIBRARY DESTINATION itk_cuda_features COMPONENT PythonWheelRuntimeLibraries)
