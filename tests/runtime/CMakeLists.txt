# An object library, because it sets up the drivers before main() whether or not it is called.
add_library(yoke_rigs OBJECT support/oracle.cpp support/rigs.cpp support/test_driver.cpp)
target_compile_definitions(yoke_rigs PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(yoke_rigs PUBLIC yoke yoke_catch OpenCL::OpenCL Threads::Threads)

foreach(folder core idioms generated remote memory_model icd)
  add_subdirectory(${folder})
endforeach()
