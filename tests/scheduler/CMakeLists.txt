add_executable(scheduler_tests
  adaptive_test.cpp
  bookkeeping_test.cpp
  policy_test.cpp
  region_test.cpp)
set_target_properties(scheduler_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(scheduler_tests PRIVATE yoke_simulator yoke_catch)
add_test(NAME scheduler COMMAND scheduler_tests)
