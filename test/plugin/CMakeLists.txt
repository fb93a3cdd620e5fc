set(plugin_library PLUGIN_LIBRARY="$<TARGET_FILE:CudaImageFeaturesPlugin>")

# Adds a program that links nothing of the module.
function(add_foreign_program target source)
  add_executable(${target} ${source})
  set_test_options(${target})
  target_compile_definitions(${target} PRIVATE ${plugin_library})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

add_foreign_program(ProgramOfITK Program.cxx)
target_compile_definitions(ProgramOfITK PRIVATE FACTORY_LIBRARY="$<TARGET_FILE:CudaImageFeatures>")
target_link_libraries(ProgramOfITK PRIVATE CudaImageFeatures::ITK)

# These export their symbols, and the second takes the name of ITK's library too.
add_foreign_program(ProgramOfStaticITK OtherITK.cxx)
add_foreign_program(ProgramOfSharedITK OtherITK.cxx)
set_target_properties(ProgramOfStaticITK ProgramOfSharedITK PROPERTIES ENABLE_EXPORTS ON)
target_link_options(ProgramOfSharedITK PRIVATE LINKER:-soname,$<TARGET_SONAME_FILE_NAME:ITKCommon>)

cuda_features_add_tests(CudaImageFeaturesPluginTests PluginTest.cxx)
target_compile_definitions(CudaImageFeaturesPluginTests PRIVATE ${plugin_library}
  ITK_VERSION="${ITK_VERSION}"
  PROGRAM="$<TARGET_FILE:ProgramOfITK>"
  STATIC_ITK="$<TARGET_FILE:ProgramOfStaticITK>"
  SHARED_ITK="$<TARGET_FILE:ProgramOfSharedITK>")
add_dependencies(CudaImageFeaturesPluginTests CudaImageFeatures CudaImageFeaturesPlugin ProgramOfITK ProgramOfStaticITK ProgramOfSharedITK)

if(TARGET CudaImageFeaturesPluginNifti)
  add_foreign_program(CudaImageFeaturesNiftiTests NiftiTest.cxx)
  target_compile_definitions(CudaImageFeaturesNiftiTests PRIVATE SCAN="${module_dir}/test/Input/KmeansTest_T1UCharRaw.nii.gz")
  target_link_libraries(CudaImageFeaturesNiftiTests PRIVATE CudaImageFeatures::NiftiITK ${gtest_libraries})
  add_dependencies(CudaImageFeaturesNiftiTests CudaImageFeaturesPlugin)
  gtest_discover_tests(CudaImageFeaturesNiftiTests DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS host ENVIRONMENT ITK_AUTOLOAD_PATH=${PROJECT_BINARY_DIR}/plugin)
endif()

# Package.Install fills this folder.
set(installed ${PROJECT_BINARY_DIR}/test/build/installed/${CMAKE_INSTALL_LIBDIR}/CudaImageFeatures/plugin)
add_test(NAME Package.Plugin COMMAND ProgramOfITK small libraries)
set_tests_properties(Package.Plugin PROPERTIES
  ENVIRONMENT ITK_AUTOLOAD_PATH=${installed}
  PASS_REGULAR_EXPRESSION "CudaGradient.*/installed/[^\n]*Runtime.so" FIXTURES_REQUIRED installed LABELS build)
