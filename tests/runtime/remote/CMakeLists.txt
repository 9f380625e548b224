# These tests start their own servers. They need PoCL 6.0 with its remote driver; see docs/remote.md.
set(YOKE_POCLD "" CACHE FILEPATH "PoCL's server, for the tests of remote devices")

add_executable(remote_tests remote_test.cpp server.cpp)
target_link_libraries(remote_tests PRIVATE yoke yoke_catch fmt::fmt Threads::Threads)
target_compile_definitions(remote_tests PRIVATE YOKE_POCLD="${YOKE_POCLD}")
target_compile_options(remote_tests PRIVATE -O0)
set_target_properties(remote_tests PROPERTIES UNITY_BUILD ON)

if(NOT YOKE_POCLD)
  return()
endif()
# The client has to be of the same install as the server.
cmake_path(SET vendors NORMALIZE ${YOKE_POCLD}/../../etc/OpenCL/vendors)
foreach(case share killed stalled stalled_while_idle stalled_at_the_end back_too_late)
  add_test(NAME remote.${case} COMMAND remote_tests ${case})
  set_tests_properties(remote.${case} PROPERTIES TIMEOUT 180 RUN_SERIAL ON
    ENVIRONMENT "OCL_ICD_VENDORS=${vendors};YOKE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()
