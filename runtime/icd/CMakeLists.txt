# The reader of program binaries stands alone, so that tests can link it without a runtime.
add_library(yoke_icd_binary STATIC binary.cpp)
target_link_libraries(yoke_icd_binary PUBLIC yoke_kernels)

# The installable client driver. It is called by the ICD loader, and must not link it.
add_library(yoke_icd MODULE
  argument.cpp
  buffer.cpp
  build.cpp
  command.cpp
  context.cpp
  device.cpp
  entry.cpp
  event.cpp
  image.cpp
  kernel.cpp
  launch.cpp
  linker.cpp
  machine.cpp
  mapping.cpp
  memory.cpp
  pipe.cpp
  pixel_format.cpp
  platform.cpp
  program.cpp
  queue.cpp
  sampler.cpp
  svm.cpp
  transfer.cpp)
target_compile_definitions(yoke_icd PRIVATE
  YOKE_VERSION="${PROJECT_VERSION}" CL_USE_DEPRECATED_OPENCL_1_1_APIS)
target_compile_options(yoke_icd PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(yoke_icd PRIVATE yoke_core yoke_icd_binary)
# Its threads outlive a loader that unloads its drivers.
target_link_options(yoke_icd PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(yoke_icd PROPERTIES
  OUTPUT_NAME yoke-icd UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(yoke_icd yoke_helper)
install(TARGETS yoke_icd LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
