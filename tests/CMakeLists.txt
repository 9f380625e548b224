find_package(Catch2 REQUIRED)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(yoke_catch STATIC support/main.cpp)
  target_link_libraries(yoke_catch PUBLIC Catch2::Catch2)
else()
  add_library(yoke_catch INTERFACE)
  target_link_libraries(yoke_catch INTERFACE Catch2::Catch2WithMain)
endif()
target_include_directories(yoke_catch INTERFACE ${PROJECT_SOURCE_DIR})

# Test code gains nothing from the optimiser but build time.
add_compile_options(-O1)

add_subdirectory(scheduler)
add_subdirectory(kernels)
add_subdirectory(runtime)
add_subdirectory(fuzz)
add_subdirectory(packaging)
if(YOKE_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()
