# Makes the Debian package, unpacks it, and builds a program against it with pkg-config.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
    ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${WORK_DIR})
run(${CMAKE_CPACK_COMMAND} --config ${BUILD_DIR}/CPackConfig.cmake -B ${WORK_DIR})
file(GLOB package ${WORK_DIR}/yoke_*.deb)
run(dpkg-deb --field ${package} Depends)
if(NOT output MATCHES "libclang-cpp" OR NOT output MATCHES "libtbb")
  message(FATAL_ERROR "The package lacks a dependency of the helper or of the library")
endif()
run(dpkg-deb --extract ${package} ${WORK_DIR}/root)

set(lib ${WORK_DIR}/root/usr/${LIBDIR})
set(ENV{PKG_CONFIG_PATH} ${lib}/pkgconfig)
run(${PKG_CONFIG} --cflags --libs yoke)
separate_arguments(flags UNIX_COMMAND "${CXX_FLAGS} ${output}")
run(${CXX} -std=c++20 ${EXAMPLE} ${flags} -Wl,-rpath,${lib} -o ${WORK_DIR}/example)

# The example demands a split, and with an empty cache only the packaged helper can bring one about.
set(ENV{YOKE_CACHE_DIR} ${WORK_DIR}/cache)
set(ENV{POCL_DEVICES} "pthread pthread")
set(ENV{YOKE_DEVICES} all)
set(ENV{YOKE_POLICY} even)
run(${WORK_DIR}/example)
run(${WORK_DIR}/root/usr/bin/yoke devices)
file(REMOVE_RECURSE ${WORK_DIR})
