add_library(yoke_scheduler STATIC
  adaptive.cpp
  assigned.cpp
  dispatcher.cpp
  experience.cpp
  first_come.cpp
  pace.cpp
  plan.cpp
  planner.cpp
  policy.cpp
  profile.cpp
  region.cpp)
target_include_directories(yoke_scheduler PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(yoke_scheduler PUBLIC Boost::headers)

add_library(yoke_simulator STATIC EXCLUDE_FROM_ALL simulator.cpp)
target_link_libraries(yoke_simulator PUBLIC yoke_scheduler)
