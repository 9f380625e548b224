#include "runtime/devices/vendors.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "runtime/devices/vendor_path.hpp"

namespace yoke::core {
namespace {

namespace fs = std::filesystem;

std::string library_named_in(const fs::path& icd_file) {
  std::string line;
  std::getline(std::ifstream(icd_file), line);
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

std::vector<std::string> libraries_of(const fs::path& entry) {
  std::error_code ignored;
  if (!fs::is_directory(entry, ignored)) {
    if (entry.extension() != ".icd") return {entry};
    // ocl-icd looks for a bare name among the system's files first.
    const fs::path registered = kSystemVendors / entry;
    return {library_named_in(fs::exists(registered, ignored) ? registered : entry)};
  }
  // By name, so that device indices are the same in every run.
  const std::set<fs::path> files(fs::directory_iterator(entry, ignored), {});
  std::vector<std::string> libraries;
  for (const fs::path& file : files) {
    if (file.extension() == ".icd") libraries.push_back(library_named_in(file));
  }
  return libraries;
}

/// The library stays loaded: drivers start threads, and few survive being unloaded.
std::vector<cl_platform_id> platforms_in(const std::string& library) {
  void* handle = library.empty() ? nullptr : dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!handle) return {};
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(dlsym(handle, "clGetExtensionFunctionAddress"));
  const auto list =
      reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find ? find("clIcdGetPlatformIDsKHR") : nullptr);
  cl_uint count = 0;
  if (!list || list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<cl_platform_id> platforms(count);
  if (list(count, platforms.data(), nullptr) != CL_SUCCESS) return {};
  return platforms;
}

std::vector<cl_platform_id> platforms_along(const std::string& path, cl_platform_id own) {
  std::vector<cl_platform_id> platforms;
  std::istringstream entries(path);
  for (std::string entry; std::getline(entries, entry, ':');) {
    for (const std::string& library : libraries_of(entry)) {
      for (cl_platform_id platform : platforms_in(library)) {
        if (platform != own && std::ranges::count(platforms, platform) == 0)
          platforms.push_back(platform);
      }
    }
  }
  return platforms;
}

}  // namespace

std::vector<cl_platform_id> vendor_platforms(cl_platform_id own) {
  const std::string given = variable_or(kVendorsVariable, "");
  if (!given.empty()) return platforms_along(given, own);
  const std::vector<cl_platform_id> beside = platforms_along(loader_vendor_path(), own);
  return beside.empty() ? platforms_along(kSystemVendors, own) : beside;
}

}  // namespace yoke::core
