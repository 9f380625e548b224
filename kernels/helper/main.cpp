// yoke-helper: a request on standard input, a summary on standard output (see protocol.hpp).
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include "kernels/helper/analysis.hpp"
#include "kernels/helper/compiler.hpp"
#include "kernels/helper/preprocess.hpp"
#include "kernels/helper/syntax.hpp"

namespace yoke::kernels::helper {
namespace {

/// Options under which the rewritten source compiles. Lowered pipes no longer need OpenCL C 2.0,
/// which few drivers have, so they get the oldest standard that the rest of the program allows.
std::vector<std::string> checked_options(const Rewritten& rewritten, const std::string& file_name,
                                         const BuildOptions& options) {
  if (!rewritten.obstacle.empty()) throw CompileError(rewritten.obstacle);
  if (rewritten.lowers_pipes) {
    for (const char* standard : {"CL1.2", "CL3.0"}) {
      BuildOptions older = options;
      older.set_standard(standard);
      try {
        Compilation{rewritten.source, file_name, older.language}.check();
        return older.driver;
      } catch (const CompileError&) {
        continue;
      }
    }
  }
  Compilation{rewritten.source, file_name, options.language}.check();
  return options.driver;
}

ProgramSummary summarise(Request request) {
  if (request.file_name.empty() || request.file_name == "-") request.file_name = "source";
  ProgramSummary summary;
  try {
    const BuildOptions options(request.options);
    const Compilation compilation{preprocess(request, options, summary), request.file_name,
                                  options.language};
    llvm::LLVMContext context;
    Syntax syntax;
    const std::unique_ptr<llvm::Module> module =
        compilation.compile(context, [&](clang::ASTContext& tree) { syntax = read_syntax(tree); });
    summary.rewritten_options = checked_options(syntax.rewritten, request.file_name, options);
    summary.rewritten = std::move(syntax.rewritten.source);
    summary.kernels = analyse(*module, syntax.declarations);
  } catch (const CompileError& error) {
    summary.failure = error.what();
  }
  return summary;
}

int serve() {
  try {
    const auto input = llvm::MemoryBuffer::getSTDIN();
    if (!input) throw std::system_error(input.getError(), "cannot read the request");
    llvm::outs() << encode(summarise(decode_request((*input)->getBuffer())));
    return 0;
  } catch (const std::exception& error) {
    llvm::errs() << "yoke-helper: " << error.what() << '\n';
    return 1;
  }
}

}  // namespace
}  // namespace yoke::kernels::helper

int main() {
  // Clang and the analysis both recurse as deeply as the source nests.
  constexpr unsigned kStackBytes = 1U << 30;
  int status = 1;
  const decltype(llvm::thread::DefaultStackSize) stack = kStackBytes;
  llvm::thread(stack, [&] { status = yoke::kernels::helper::serve(); }).join();
  return status;
}
