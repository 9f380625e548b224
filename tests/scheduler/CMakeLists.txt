add_executable(scheduler_tests
  region_test.cpp)
target_link_libraries(scheduler_tests PRIVATE yoke_scheduler yoke_catch)
add_test(NAME scheduler COMMAND scheduler_tests)
