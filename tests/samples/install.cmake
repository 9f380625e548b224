# Installs the build in BUILD_DIR, moves the install, and uses it from an outside project.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(moved "${WORK_DIR}/moved here")
file(REMOVE_RECURSE ${WORK_DIR})
run(${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${WORK_DIR}/installed)
file(RENAME ${WORK_DIR}/installed ${moved})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/outside DESTINATION ${WORK_DIR})

run(${CMAKE_COMMAND} -S ${WORK_DIR}/outside -B ${WORK_DIR}/build -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${moved} -DCMAKE_CXX_COMPILER=${CXX} -DCMAKE_CXX_FLAGS=${CXX_FLAGS})
run(${CMAKE_COMMAND} --build ${WORK_DIR}/build)

# With an empty cache, only the moved helper can make a kernel split.
set(ENV{YOKE_CACHE_DIR} ${WORK_DIR}/cache)
set(ENV{YOKE_POLICY} even)
run(${WORK_DIR}/build/example)
run(${moved}/bin/yoke-check-samples --tiny --several saxpy)
file(REMOVE_RECURSE ${WORK_DIR})
