#include "runtime/support/install_tree.hpp"

#include <dlfcn.h>
#include <link.h>

namespace yoke::core {
namespace {

std::filesystem::path locate() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&locate), &info, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::canonical(in_library ? object->l_name : "/proc/self/exe", ignored)
          .parent_path();
  return in_library ? folder : (folder / YOKE_BIN_TO_LIB).lexically_normal();
}

/// A library's path may be relative, so it is resolved before the program can change its folder.
const std::filesystem::path& resolved_at_load [[maybe_unused]] = library_folder();

}  // namespace

const std::filesystem::path& library_folder() {
  static const auto* const folder = new std::filesystem::path(locate());
  return *folder;
}

}  // namespace yoke::core
