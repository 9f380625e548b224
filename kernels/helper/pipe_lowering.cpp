#include "kernels/helper/pipe_lowering.hpp"

#include <clang/AST/Attr.h>
#include <fmt/core.h>

#include <map>

#include "kernels/helper/embedded.hpp"
#include "kernels/helper/macro_names.hpp"

namespace yoke::kernels::helper {
namespace {

class Lowering {
 public:
  explicit Lowering(Editor& editor) : editor_(editor) {}

  /// Makes a parameter or a typedef of a pipe type a pointer.
  void retype(const clang::NamedDecl& declaration, clang::QualType type, const char* keyword) {
    if (!type->isPipeType()) return;
    has_pipes_ = true;
    editor_.replace(declaration.getSourceRange(),
                    fmt::format("{}__yoke_pipe {}", keyword, declaration.getNameAsString()));
  }

  void redirect(const clang::CallExpr& call, std::string_view builtin) {
    if (builtin == "read_pipe" || builtin == "write_pipe") {
      const char* form = call.getNumArgs() > 2 ? "_reserved" : "";
      editor_.rename_callee(call, transfer(call, builtin == "write_pipe") + form);
    } else if (ends_with_any(builtin, {"commit_read_pipe", "commit_write_pipe"})) {
      editor_.rename_callee(call, "__yoke_commit");
    } else if (ends_with_any(builtin, {"reserve_read_pipe", "reserve_write_pipe"}) ||
               builtin.starts_with("get_pipe_")) {
      editor_.rename_callee(call, fmt::format("__yoke_{}", builtin));
      if (reserves_for_group(builtin)) editor_.append_arguments(call, kGroupReservation);
    }
  }

  LoweredPipes finish() const {
    if (!has_pipes_) return {};
    return {std::string(kPipeSource) + transfers_.prologue, transfers_.epilogue};
  }

 private:
  /// The name of the function that moves this call's packet, which is defined on first use.
  std::string transfer(const clang::CallExpr& call, bool writes) {
    const clang::QualType packet =
        call.getArg(0)->getType()->castAs<clang::PipeType>()->getElementType();
    const clang::QualType data =
        call.getArg(call.getNumArgs() - 1)->IgnoreParenImpCasts()->getType();
    const clang::LangAS space =
        (data->isPointerType() ? data->getPointeeType() : data).getAddressSpace();
    // No qualifier means private memory in OpenCL C 1.2, and any memory later.
    const std::string qualifiers = std::string(writes ? "const " : "") +
                                   (space == clang::LangAS::opencl_global     ? "__global"
                                    : space == clang::LangAS::opencl_local    ? "__local"
                                    : space == clang::LangAS::opencl_constant ? "__constant"
                                                                              : "");
    const std::string variety = fmt::format("{}, {}, {}", writes ? "write" : "read", qualifiers,
                                            editor_.declare(packet.getUnqualifiedType(), ""));
    const auto [entry, added] =
        names_.emplace(variety, fmt::format("__yoke_transfer{}", names_.size()));
    if (added) {
      transfers_.prologue += fmt::format("__YOKE_DECLARE({}, {})\n", entry->second, qualifiers);
      transfers_.epilogue += fmt::format("__YOKE_DEFINE({}, {})\n", entry->second, variety);
    }
    return entry->second;
  }

  Editor& editor_;
  bool has_pipes_ = false;
  std::map<std::string, std::string> names_;
  LoweredPipes transfers_;
};

}  // namespace

bool reserves_for_group(std::string_view builtin) {
  return builtin.starts_with("work_group_reserve_");
}

LoweredPipes lower_pipes(clang::ASTContext& context, const CallGraph& graph, Editor& editor) {
  Lowering lowering(editor);
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    if (const auto* alias = llvm::dyn_cast<clang::TypedefDecl>(declaration)) {
      lowering.retype(*alias, alias->getUnderlyingType(), "typedef ");
    }
  }
  for (const Function& function : graph.functions()) {
    for (const clang::FunctionDecl* declaration : function.declarations) {
      for (const clang::ParmVarDecl* parameter : declaration->parameters()) {
        lowering.retype(*parameter, parameter->getType(), "");
      }
    }
    for (const clang::CallExpr* call : function.calls) {
      lowering.redirect(*call, graph.builtin(*call));
    }
  }
  return lowering.finish();
}

}  // namespace yoke::kernels::helper
