foreach(name memory_paths pipes sharpen start_up)
  add_sample(${name})
endforeach()

add_executable(yoke-start-up-plain plain/start_up.cpp)
target_include_directories(yoke-start-up-plain PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(yoke-start-up-plain PRIVATE OpenCL::OpenCL)
add_dependencies(yoke-start-up yoke-start-up-plain)
install(TARGETS yoke-start-up-plain)

foreach(target yoke-memory-paths yoke-start-up-plain)
  target_compile_definitions(${target} PRIVATE
    CL_HPP_ENABLE_EXCEPTIONS CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120)
endforeach()
