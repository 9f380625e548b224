# Gives BLUR a PNG that it did not make, then files that it must refuse by name.
file(MAKE_DIRECTORY ${WORK_DIR})
execute_process(COMMAND ${MANDELBROT} --size 10201 --output "${WORK_DIR}/a picture.png"
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${BLUR} "${WORK_DIR}/a picture.png" --output ${WORK_DIR}/soft.png
  COMMAND_ERROR_IS_FATAL ANY)
file(READ ${WORK_DIR}/soft.png width_and_height OFFSET 16 LIMIT 8 HEX)
if(NOT width_and_height STREQUAL 0000006500000065)
  message(FATAL_ERROR "The blurred picture is not 101 x 101 pixels")
endif()

file(WRITE ${WORK_DIR}/text.png "not a picture")
foreach(name text.png missing.png)
  execute_process(COMMAND ${BLUR} ${WORK_DIR}/${name} RESULT_VARIABLE status ERROR_VARIABLE error)
  if(NOT status EQUAL 2 OR NOT error MATCHES "cannot read .*${name}")
    message(FATAL_ERROR "For ${name}, the status is ${status} and the message: ${error}")
  endif()
endforeach()
file(REMOVE_RECURSE ${WORK_DIR})
