add_library(yoke_scheduler STATIC
  region.cpp)
target_include_directories(yoke_scheduler PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(yoke_scheduler PUBLIC Boost::headers)
