// The user's functions and what they call.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace yoke::kernels::helper {

struct Function {
  /// Every declaration, the definition included.
  std::vector<const clang::FunctionDecl*> declarations;
  const clang::FunctionDecl* definition = nullptr;
  llvm::SetVector<const clang::CallExpr*> calls;
  /// Whether it declares local memory or holds assembly, either of which may reveal work-groups.
  bool has_group_state = false;
  bool has_block = false;

  bool is_kernel() const;
};

using FunctionSet = llvm::DenseSet<const Function*>;

class CallGraph {
 public:
  explicit CallGraph(const clang::ASTContext& context);

  /// In source order.
  auto functions() const { return llvm::make_second_range(functions_); }
  /// The user's function that a call goes to, or null.
  const Function* callee(const clang::CallExpr& call) const;
  /// The name of the built-in function that a call goes to, or nothing.
  std::string_view builtin(const clang::CallExpr& call) const;

  /// The functions for which `test` holds, and all that call them, however indirectly.
  FunctionSet reaching(llvm::function_ref<bool(const Function&)> test) const;
  bool calls_builtin(const Function& function,
                     llvm::function_ref<bool(std::string_view)> test) const;

 private:
  llvm::MapVector<const clang::FunctionDecl*, Function> functions_;
};

}  // namespace yoke::kernels::helper
