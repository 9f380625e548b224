add_executable(icd_client
  client/buffers.c
  client/client.c
  client/events.c
  client/failures.c
  client/images.c
  client/kernels.c
  client/pipes.c
  client/platform.c
  client/programs.c
  client/svm.c)
target_compile_definitions(icd_client PRIVATE CL_TARGET_OPENCL_VERSION=300
  CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(icd_client PRIVATE OpenCL::OpenCL Threads::Threads)
set_target_properties(icd_client PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(icd_client yoke_cli)

add_executable(icd_binary_tests binary_test.cpp)
target_link_libraries(icd_binary_tests PRIVATE yoke_icd_binary yoke_catch)
target_compile_options(icd_binary_tests PRIVATE -O0)
add_test(NAME icd_binary COMMAND icd_binary_tests)

# The system's interpreter, since that is the one for which its packages install PyOpenCL.
set(YOKE_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has PyOpenCL, for the ICD's tests")
foreach(group client client_split pyopencl run)
  add_test(NAME icd_${group} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check
    ${group} $<TARGET_FILE:yoke_cli> $<TARGET_FILE:icd_client> ${YOKE_PYTHON})
  set_tests_properties(icd_${group} PROPERTIES TIMEOUT 600)
endforeach()
