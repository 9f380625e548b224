# Folders of drivers for the loader: PoCL alone, and PoCL beside Oclgrind, which is not registered.
find_file(YOKE_POCL_ICD pocl.icd PATHS $ENV{OCL_ICD_VENDORS} /etc/OpenCL/vendors REQUIRED)
find_library(YOKE_OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
set(here ${CMAKE_CURRENT_BINARY_DIR})
file(COPY ${YOKE_POCL_ICD} DESTINATION ${here}/pocl FOLLOW_SYMLINK_CHAIN)
set(two_devices OCL_ICD_VENDORS=${here}/pocl "POCL_DEVICES=pthread pthread" YOKE_DEVICES=all)

function(add_sample_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900 ENVIRONMENT "YOKE_CACHE_DIR=${here}/cache;${test_ENVIRONMENT}")
endfunction()

set(check_samples ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yoke-check-samples)
add_sample_test(samples.own_devices COMMAND ${check_samples})
add_sample_test(samples.in_place COMMAND ${check_samples} --several ENVIRONMENT ${two_devices})
add_sample_test(samples.staged COMMAND ${check_samples} --several
  ENVIRONMENT ${two_devices} YOKE_STAGING=always)

if(YOKE_OCLGRIND_ICD)
  file(COPY ${here}/pocl/ DESTINATION ${here}/oclgrind)
  file(WRITE ${here}/oclgrind/oclgrind.icd "${YOKE_OCLGRIND_ICD}\n")
  add_sample_test(samples.oclgrind COMMAND ${check_samples} --several --tiny
    ENVIRONMENT OCL_ICD_VENDORS=${here}/oclgrind YOKE_DEVICES=all)
  # PoCL knows no device of this name, so its platform is empty.
  add_sample_test(samples.empty_platform COMMAND ${check_samples} --tiny saxpy
    ENVIRONMENT OCL_ICD_VENDORS=${here}/oclgrind POCL_DEVICES=none YOKE_DEVICES=all)
endif()

# Beside PoCL: an entry for a missing library, one for a library that is no driver, and an empty one.
file(COPY ${here}/pocl/ DESTINATION ${here}/broken)
file(WRITE ${here}/broken/missing.icd "libno-such-driver.so\n")
file(WRITE ${here}/broken/other.icd "libm.so.6\n")
file(WRITE ${here}/broken/empty.icd "")
add_sample_test(samples.broken_drivers COMMAND ${check_samples} --several --tiny saxpy
  ENVIRONMENT ${two_devices} OCL_ICD_VENDORS=${here}/broken)

# Each of these checks its own result.
add_sample_test(samples.pipes COMMAND yoke-pipes --size 1027
  ENVIRONMENT ${two_devices} YOKE_STAGING=always)
add_sample_test(samples.memory_paths COMMAND yoke-memory-paths --size 64Ki --steps 1)
add_sample_test(samples.start_up COMMAND yoke-start-up --steps 1)

set(script ${CMAKE_CURRENT_SOURCE_DIR})
add_sample_test(samples.blur_files COMMAND ${CMAKE_COMMAND} -DWORK_DIR=${here}/blur
  -DBLUR=$<TARGET_FILE:yoke-blur> -DMANDELBROT=$<TARGET_FILE:yoke-mandelbrot> -P ${script}/blur.cmake)

add_sample_test(bench COMMAND ${CMAKE_COMMAND} -DBENCH=$<TARGET_FILE:yoke-bench>
  -DJSON=${here}/bench.json
  -DSTARPU=$<IN_LIST:YOKE_BENCH_STARPU,$<TARGET_PROPERTY:yoke-bench,COMPILE_DEFINITIONS>>
  -P ${script}/bench.cmake
  ENVIRONMENT ${two_devices})

add_sample_test(install COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR}
  -DWORK_DIR=${here}/install -DGENERATOR=${CMAKE_GENERATOR} -DCXX=${CMAKE_CXX_COMPILER}
  "-DCXX_FLAGS=${CMAKE_CXX_FLAGS}" -P ${script}/install.cmake
  ENVIRONMENT ${two_devices})

# Never built here. It gives the outside project's source a compile command for clang-tidy.
add_library(yoke_outside_example OBJECT EXCLUDE_FROM_ALL outside/example.cpp)
target_link_libraries(yoke_outside_example PRIVATE Yoke::yoke)
