#include "kernels/helper/call_graph.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>

namespace yoke::kernels::helper {
namespace {

bool is_local_variable(const clang::Decl* declaration) {
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
  return variable != nullptr &&
         variable->getType().getAddressSpace() == clang::LangAS::opencl_local;
}

void scan(const clang::Stmt* statement, Function& function) {
  if (statement == nullptr) return;
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) function.calls.insert(call);
  const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement);
  if (llvm::isa<clang::AsmStmt>(statement) ||
      (declarations != nullptr && llvm::any_of(declarations->decls(), is_local_variable))) {
    function.has_group_state = true;
  }
  if (llvm::isa<clang::BlockExpr>(statement)) function.has_block = true;
  for (const clang::Stmt* child : statement->children()) scan(child, function);
}

}  // namespace

bool Function::is_kernel() const { return declarations.back()->hasAttr<clang::OpenCLKernelAttr>(); }

CallGraph::CallGraph(const clang::ASTContext& context) {
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    const auto* declared = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (declared == nullptr || declared->isImplicit() ||
        !context.getSourceManager().isWrittenInMainFile(declared->getLocation())) {
      continue;
    }
    Function& function = functions_[declared->getCanonicalDecl()];
    function.declarations.push_back(declared);
    if (declared->doesThisDeclarationHaveABody()) {
      function.definition = declared;
      scan(declared->getBody(), function);
    }
  }
}

const Function* CallGraph::callee(const clang::CallExpr& call) const {
  const clang::FunctionDecl* target = call.getDirectCallee();
  const auto found = target ? functions_.find(target->getCanonicalDecl()) : functions_.end();
  return found == functions_.end() ? nullptr : &found->second;
}

std::string_view CallGraph::builtin(const clang::CallExpr& call) const {
  const clang::FunctionDecl* target = call.getDirectCallee();
  const bool is_users = target == nullptr || callee(call) != nullptr ||
                        (target->isLocalExternDecl() && !target->isImplicit());
  return is_users ? std::string_view() : std::string_view(target->getName());
}

bool CallGraph::calls_builtin(const Function& function,
                              llvm::function_ref<bool(std::string_view)> test) const {
  return llvm::any_of(function.calls,
                      [&](const clang::CallExpr* call) { return test(builtin(*call)); });
}

FunctionSet CallGraph::reaching(llvm::function_ref<bool(const Function&)> test) const {
  llvm::DenseMap<const Function*, std::vector<const Function*>> callers;
  std::vector<const Function*> pending;
  for (const Function& function : functions()) {
    if (test(function)) pending.push_back(&function);
    for (const clang::CallExpr* call : function.calls) callers[callee(*call)].push_back(&function);
  }
  FunctionSet result;
  while (!pending.empty()) {
    const Function* function = pending.back();
    pending.pop_back();
    if (result.insert(function).second) llvm::append_range(pending, callers[function]);
  }
  return result;
}

}  // namespace yoke::kernels::helper
