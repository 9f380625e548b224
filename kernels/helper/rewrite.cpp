#include "kernels/helper/rewrite.hpp"

#include <fmt/format.h>

#include "kernels/helper/embedded.hpp"
#include "kernels/helper/pipe_lowering.hpp"

namespace yoke::kernels::helper {
namespace {

/// The work-item functions that a driver would answer for the piece alone.
bool needs_frame(std::string_view builtin) {
  return builtin == "get_global_id" || builtin == "get_group_id" || builtin == "get_global_size" ||
         builtin == "get_num_groups" || builtin == "get_global_offset" ||
         builtin == "get_global_linear_id";
}

/// The address space of a parameter that gets a hidden base, or null.
const char* based_space(const clang::ParmVarDecl* parameter) {
  const clang::QualType type = parameter->getType();
  if (type->isPipeType()) return "__global";
  if (!type->isPointerType()) return nullptr;
  const clang::LangAS space = type->getPointeeType().getAddressSpace();
  if (space == clang::LangAS::opencl_local) return nullptr;
  return space == clang::LangAS::opencl_constant ? "__constant" : "__global";
}

class FrameThreader {
 public:
  FrameThreader(clang::ASTContext& context, const CallGraph& graph, Editor& editor)
      : context_(context),
        graph_(graph),
        editor_(editor),
        framed_(graph.reaching([&](const Function& function) {
          return function.is_kernel() || graph.calls_builtin(function, needs_frame);
        })),
        reserving_(graph.reaching([&](const Function& function) {
          return graph.calls_builtin(function, reserves_for_group);
        })) {}

  void edit(const Function& function) {
    const Hidden own = hidden(function);
    for (const clang::FunctionDecl* declaration : function.declarations) {
      if (!own.parameters.empty()) {
        editor_.append_parameters(*declaration, fmt::to_string(fmt::join(own.parameters, ", ")));
      }
    }
    if (function.is_kernel() && function.definition != nullptr) open_kernel(function);
    for (const clang::CallExpr* call : function.calls) edit(*call);
  }

 private:
  /// What a function takes after its own parameters, and what its callers pass for that.
  struct Hidden {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;

    void add(const std::string& parameter, const std::string& argument) {
      parameters.push_back(parameter);
      arguments.push_back(argument);
    }
  };

  Hidden hidden(const Function& function) const {
    Hidden result;
    if (framed_.contains(&function)) result.add("__yoke_piece_frame __yoke_frame", "__yoke_frame");
    if (function.is_kernel()) {
      // A kernel that calls another passes pointers that have their bases already.
      for (const clang::ParmVarDecl* parameter : function.declarations.front()->parameters()) {
        if (based_space(parameter) == nullptr) continue;
        result.add(fmt::format("long __yoke_base{}", parameter->getFunctionScopeIndex()), "0");
      }
    } else if (reserving_.contains(&function)) {
      result.add(fmt::format("__local ulong* {}", kGroupReservation), kGroupReservation);
    }
    return result;
  }

  void edit(const clang::CallExpr& call) {
    if (const Function* callee = graph_.callee(call)) {
      const std::vector<std::string> arguments = hidden(*callee).arguments;
      if (!arguments.empty()) {
        editor_.append_arguments(call, fmt::to_string(fmt::join(arguments, ", ")));
      }
    } else if (const std::string_view builtin = graph_.builtin(call); needs_frame(builtin)) {
      editor_.rename_callee(call, fmt::format("__yoke_{}", builtin));
      editor_.append_arguments(call, "__yoke_frame");
    }
  }

  /// Adds each base to its pointer in place, so that the parameter keeps its name and `restrict`.
  void open_kernel(const Function& kernel) {
    std::string statements;
    if (reserving_.contains(&kernel)) {
      statements = fmt::format(" __local ulong {}[1];", kGroupReservation);
    }
    for (const clang::ParmVarDecl* parameter : kernel.definition->parameters()) {
      const char* space = based_space(parameter);
      if (space == nullptr || parameter->getName().empty()) continue;
      const std::string name = parameter->getNameAsString();
      const clang::QualType type = parameter->getType();
      if (type->isPointerType() && type.isConstQualified()) {
        clang::QualType assignable = context_.getPointerType(type->getPointeeType());
        if (type.isRestrictQualified()) assignable.addRestrict();
        editor_.replace(parameter->getSourceRange(), editor_.declare(assignable, name));
      }
      statements += fmt::format(" {0} = ({1} void*)(({1} char*){0} + __yoke_base{2});", name, space,
                                parameter->getFunctionScopeIndex());
    }
    editor_.prepend_statements(*kernel.definition, statements);
  }

  clang::ASTContext& context_;
  const CallGraph& graph_;
  Editor& editor_;
  FunctionSet framed_;
  FunctionSet reserving_;
};

bool has_blocks(const clang::ASTContext& context, const CallGraph& graph) {
  return llvm::any_of(graph.functions(), [](const Function& f) { return f.has_block; }) ||
         llvm::any_of(context.getTranslationUnitDecl()->decls(), [](const clang::Decl* decl) {
           const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl);
           return variable != nullptr && variable->getType()->isBlockPointerType();
         });
}

}  // namespace

Rewritten rewrite(clang::ASTContext& context, const CallGraph& graph) {
  // A block may run in a launch of its own, of which the frame says nothing.
  if (has_blocks(context, graph)) return {{}, false, "blocks cannot be rewritten"};
  Editor editor(context);
  FrameThreader threader(context, graph, editor);
  for (const Function& function : graph.functions()) threader.edit(function);
  const LoweredPipes pipes = lower_pipes(context, graph, editor);
  return {std::string(kFrameSource) + pipes.prologue + editor.text() + pipes.epilogue,
          !pipes.prologue.empty(),
          {}};
}

}  // namespace yoke::kernels::helper
