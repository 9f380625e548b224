// Runs Clang's front end on source in memory.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/protocol.hpp"

namespace clang {
class ASTContext;
class Preprocessor;
}  // namespace clang
namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace yoke::kernels::helper {

/// The source cannot be compiled or rewritten; the message has the diagnostics.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The name under which Clang sees the embedded opencl-c-base.h.
constexpr const char* kBaseHeaderName = "/yoke/opencl-c-base.h";

/// Each run throws CompileError if Clang reports an error.
struct Compilation {
  std::string source;
  std::string file_name;
  std::vector<std::string> arguments;
  /// Directives that come after Clang's own macros and before those of `arguments`.
  std::string predefines{};
  Files files{};

  /// Returns the paths at which it looked for a file or a folder in vain.
  std::set<std::string> preprocess(const std::function<void(clang::Preprocessor&)>& read) const;
  void check() const;
  /// Unoptimised IR with line numbers. `inspect` sees the syntax tree before it is freed.
  std::unique_ptr<llvm::Module> compile(
      llvm::LLVMContext& context, const std::function<void(clang::ASTContext&)>& inspect) const;
};

}  // namespace yoke::kernels::helper
