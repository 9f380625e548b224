// Where OpenCL drivers are registered, as a colon list of folders, .icd files and libraries.
#pragma once

#include <cstdlib>
#include <string>

namespace yoke::core {

inline constexpr const char* kVendorsVariable = "YOKE_VENDORS";
inline constexpr const char* kSystemVendors = "/etc/OpenCL/vendors";

inline std::string variable_or(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

/// What ocl-icd or Khronos's loader would load in this environment.
inline std::string loader_vendor_path() {
  return variable_or("OCL_ICD_FILENAMES", "") + ':' +
         variable_or("OCL_ICD_VENDORS", variable_or("OPENCL_VENDOR_PATH", kSystemVendors));
}

}  // namespace yoke::core
