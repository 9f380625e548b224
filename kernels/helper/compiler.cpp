#include "kernels/helper/compiler.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "kernels/helper/embedded.hpp"

namespace yoke::kernels::helper {
namespace {

/// -O1 makes Clang emit the bodies of `inline` functions; no pass runs.
constexpr std::array kFixedArguments{"-triple",
                                     "spir64-unknown-unknown",
                                     "-xcl",
                                     "-fdeclare-opencl-builtins",
                                     "-nostdsysteminc",
                                     "-nobuiltininc",
                                     "-w",
                                     "-ferror-limit",
                                     "20",
                                     "-fbracket-depth",
                                     "2048",
                                     "-O1",
                                     "-disable-llvm-passes",
                                     "-disable-lifetime-markers",
                                     "-debug-info-kind=line-tables-only",
                                     "-fdebug-compilation-dir=."};

/// Puts the base header, and then `predefines`, before the macros of the command line.
template <typename Base>
struct WithBaseHeader : Base {
  using Base::Base;
  std::string predefines;

  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    std::string text = preprocessor.getPredefines();
    text.insert(std::min(text.find("# 1 \"<command line>\""), text.size()),
                std::string("#include \"") + kBaseHeaderName + "\"\n" + predefines);
    preprocessor.setPredefines(text);
    return Base::BeginSourceFileAction(compiler);
  }
};

struct ReadTokens : WithBaseHeader<clang::PreprocessorFrontendAction> {
  std::function<void(clang::Preprocessor&)> read;

  void ExecuteAction() override { read(getCompilerInstance().getPreprocessor()); }
};

struct EmitModule : WithBaseHeader<clang::EmitLLVMOnlyAction> {
  using WithBaseHeader::WithBaseHeader;
  std::function<void(clang::ASTContext&)> inspect;

  void EndSourceFileAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    if (!compiler.getDiagnostics().hasErrorOccurred()) inspect(compiler.getASTContext());
    WithBaseHeader::EndSourceFileAction();
  }
};

/// The real file system, with a note of what was not found in it.
struct Lookups : llvm::vfs::ProxyFileSystem {
  Lookups() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    return noted(path, ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    return noted(path, ProxyFileSystem::openFileForRead(path));
  }

  template <typename Result>
  Result noted(const llvm::Twine& path, Result result) {
    if (result.getError() == std::errc::no_such_file_or_directory) absent.insert(path.str());
    return result;
  }

  std::set<std::string> absent;
};

template <typename Action>
std::set<std::string> run(const Compilation& compilation, Action& action) {
  std::string log;
  llvm::raw_string_ostream stream(log);
  clang::CompilerInstance compiler;
  compiler.createDiagnostics(
      new clang::TextDiagnosticPrinter(stream, new clang::DiagnosticOptions));
  compiler.setVerboseOutputStream(llvm::nulls());

  std::vector<const char*> arguments(kFixedArguments.begin(), kFixedArguments.end());
  for (const std::string& argument : compilation.arguments) arguments.push_back(argument.c_str());
  if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                 compiler.getDiagnostics())) {
    throw CompileError(log);
  }
  if (compiler.getLangOpts().CPlusPlus) throw CompileError("C++ for OpenCL is not analysed");
  compiler.createDiagnostics(
      new clang::TextDiagnosticPrinter(stream, &compiler.getDiagnosticOpts()));
  compiler.getDiagnosticOpts().ShowPresumedLoc = true;

  auto& inputs = compiler.getFrontendOpts().Inputs;
  inputs = {clang::FrontendInputFile(compilation.file_name, inputs.front().getKind())};
  const auto provide = [&](const std::string& name, std::string_view text) {
    compiler.getPreprocessorOpts().addRemappedFile(
        name, llvm::MemoryBuffer::getMemBufferCopy(text, name).release());
  };
  for (const auto& [name, text] : compilation.files) provide(name, text);
  provide(compilation.file_name, compilation.source);
  provide(kBaseHeaderName, kClangBaseHeader);
  action.predefines = compilation.predefines;
  const auto lookups = llvm::makeIntrusiveRefCnt<Lookups>();
  compiler.createFileManager(lookups);
  if (!compiler.ExecuteAction(action)) throw CompileError(log.empty() ? "Clang failed" : log);
  return lookups->absent;
}

}  // namespace

std::set<std::string> Compilation::preprocess(
    const std::function<void(clang::Preprocessor&)>& read) const {
  ReadTokens action;
  action.read = read;
  return run(*this, action);
}

void Compilation::check() const {
  WithBaseHeader<clang::SyntaxOnlyAction> action;
  run(*this, action);
}

std::unique_ptr<llvm::Module> Compilation::compile(
    llvm::LLVMContext& context, const std::function<void(clang::ASTContext&)>& inspect) const {
  EmitModule action(&context);
  action.inspect = inspect;
  run(*this, action);
  return action.takeModule();
}

}  // namespace yoke::kernels::helper
