// Changes to the text of a parsed program. None adds or removes a line.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Rewrite/Core/Rewriter.h>

namespace yoke::kernels::helper {

class Editor {
 public:
  explicit Editor(clang::ASTContext& context)
      : context_(context), rewriter_(context.getSourceManager(), context.getLangOpts()) {}

  /// Replaces whole tokens.
  void replace(clang::SourceRange tokens, std::string text) {
    const clang::SourceRange range(in_file(tokens.getBegin()), in_file(tokens.getEnd()));
    const llvm::StringRef old = clang::Lexer::getSourceText(
        clang::CharSourceRange::getTokenRange(range), sources(), context_.getLangOpts());
    text.append(old.count('\n'), '\n');
    rewriter_.ReplaceText(range.getBegin(), old.size(), text);
  }

  /// Insertions at one place keep their order.
  void insert_before(clang::SourceLocation token, const std::string& text) {
    rewriter_.InsertTextAfter(in_file(token), text);
  }

  void rename_callee(const clang::CallExpr& call, const std::string& name) {
    replace(call.getCallee()->IgnoreParenImpCasts()->getSourceRange(), name);
  }

  void append_arguments(const clang::CallExpr& call, const std::string& arguments) {
    insert_before(call.getRParenLoc(), call.getNumArgs() > 0 ? ", " + arguments : arguments);
  }

  void append_parameters(const clang::FunctionDecl& function, const std::string& parameters) {
    const clang::FunctionTypeLoc type = function.getFunctionTypeLoc();
    if (!type) return;
    if (function.getNumParams() > 0) return insert_before(type.getRParenLoc(), ", " + parameters);
    replace(type.getParensRange(), "(" + parameters + ")");
  }

  void prepend_statements(const clang::FunctionDecl& function, const std::string& statements) {
    replace(function.getBody()->getBeginLoc(), "{" + statements);
  }

  /// A declaration of `name`, without the address space that Clang gives every variable.
  std::string declare(clang::QualType type, const std::string& name) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    context_.removeAddrSpaceQualType(type).print(out, context_.getPrintingPolicy(), name);
    return text;
  }

  std::string text() {
    const auto& buffer = rewriter_.getEditBuffer(sources().getMainFileID());
    return {buffer.begin(), buffer.end()};
  }

 private:
  const clang::SourceManager& sources() const { return context_.getSourceManager(); }
  /// The drivers' macros are still there, and code may be in their arguments.
  clang::SourceLocation in_file(clang::SourceLocation location) const {
    return sources().getFileLoc(location);
  }

  clang::ASTContext& context_;
  clang::Rewriter rewriter_;
};

}  // namespace yoke::kernels::helper
