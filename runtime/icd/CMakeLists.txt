# The reader of program binaries stands alone, so that tests can link it without a runtime.
add_library(yoke_icd_binary STATIC binary.cpp)
target_link_libraries(yoke_icd_binary PUBLIC yoke_kernels)
