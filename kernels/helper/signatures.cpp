#include "kernels/helper/signatures.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>

#include <boost/algorithm/string/replace.hpp>

#include "kernels/helper/macro_names.hpp"

namespace yoke::kernels::helper {
namespace {

using clang::QualType;

std::uint32_t size_of(const clang::ASTContext& context, QualType type) {
  return type->isIncompleteType() ? 0 : context.getTypeSizeInChars(type).getQuantity();
}

/// The scalar inside a vector or an atomic.
QualType number_of(QualType type) {
  type = type.getAtomicUnqualifiedType();
  const auto* vector = type->getAs<clang::VectorType>();
  return vector != nullptr ? vector->getElementType() : type;
}

void describe_data(const clang::ASTContext& context, QualType type, Parameter& parameter) {
  const QualType number = number_of(type);
  parameter.bytes = size_of(context, type);
  parameter.number = number->isRealFloatingType()                   ? NumberKind::floating
                     : number->isSignedIntegerOrEnumerationType()   ? NumberKind::signed_integer
                     : number->isUnsignedIntegerOrEnumerationType() ? NumberKind::unsigned_integer
                                                                    : NumberKind::other;
  parameter.number_bytes = size_of(context, number);
  if (parameter.bytes > 0) parameter.alignment = context.getTypeAlignInChars(type).getQuantity();
}

void describe_image(QualType type, Parameter& parameter) {
  // Such as "__write_only image2d_array_t".
  const std::string name = type.getCanonicalType().getUnqualifiedType().getAsString();
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  parameter.kind = ParameterKind::image;
  parameter.written = has("write");
  parameter.image_dimensions = has("image3d") ? 3 : has("image2d") ? 2 : 1;
  parameter.image_array = has("_array");
  parameter.image_buffer = has("_buffer");
}

std::string spelling(const clang::ASTContext& context, QualType type) {
  std::string text = context.removeAddrSpaceQualType(type).getAsString(context.getPrintingPolicy());
  for (const char* word :
       {"global", "constant", "local", "read_only", "write_only", "read_write"}) {
    boost::replace_all(text, std::string("__") + word + " ", std::string(word) + " ");
  }
  boost::replace_all(text, " *", "*");
  boost::replace_all(text, "__restrict", "restrict");
  boost::replace_all(text, "*restrict", "* restrict");
  boost::replace_all(text, "*const", "* const");
  return text;
}

Parameter describe(const clang::ASTContext& context, const clang::ParmVarDecl& declaration) {
  const QualType type = declaration.getType();
  Parameter parameter;
  parameter.name = declaration.getNameAsString();
  parameter.type = spelling(context, type);
  if (type->isPointerType()) {
    const QualType pointee = type->getPointeeType();
    const clang::LangAS space = pointee.getAddressSpace();
    parameter.kind = space == clang::LangAS::opencl_local      ? ParameterKind::local
                     : space == clang::LangAS::opencl_constant ? ParameterKind::constant
                                                               : ParameterKind::global;
    parameter.written = parameter.kind == ParameterKind::global && !pointee.isConstQualified();
    describe_data(context, pointee, parameter);
  } else if (const auto* pipe = type->getAs<clang::PipeType>()) {
    parameter.kind = ParameterKind::pipe;
    parameter.written = true;
    describe_data(context, pipe->getElementType(), parameter);
  } else if (type->isImageType()) {
    describe_image(type, parameter);
  } else if (type->isSamplerT()) {
    parameter.kind = ParameterKind::sampler;
  } else if (!type->isOpenCLSpecificType()) {
    parameter.kind = ParameterKind::value;
    describe_data(context, type, parameter);
  }
  return parameter;
}

bool reveals_groups(std::string_view builtin) {
  return starts_with_any(builtin, {"get_local_", "get_enqueued_", "get_group_id", "get_num_groups",
                                   "barrier", "async_", "work_group_"}) ||
         builtin.find("sub_group") != std::string_view::npos;
}

KernelSummary describe_kernel(const clang::ASTContext& context, const clang::FunctionDecl& function,
                              bool body_sees_groups) {
  KernelSummary kernel;
  kernel.name = function.getNameAsString();
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    kernel.parameters.push_back(describe(context, *parameter));
  }
  if (const auto* size = function.getAttr<clang::ReqdWorkGroupSizeAttr>()) {
    kernel.required_local = {size->getXDim(), size->getYDim(), size->getZDim()};
  }
  kernel.sees_groups =
      body_sees_groups || kernel.required_local ||
      std::ranges::count(kernel.parameters, ParameterKind::local, &Parameter::kind) > 0;
  return kernel;
}

Builtin describe_builtin(const clang::ASTContext& context, const clang::FunctionDecl& function) {
  Builtin builtin{
      function.getNameAsString(), number_of(function.getReturnType())->isSignedIntegerType(), {}};
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const QualType type = parameter->getType();
    const QualType data = type->isPointerType() ? type->getPointeeType() : type;
    builtin.operands.push_back({number_of(data)->isSignedIntegerType(), size_of(context, data),
                                size_of(context, number_of(data))});
  }
  return builtin;
}

}  // namespace

Declarations read_signatures(clang::ASTContext& context, const CallGraph& graph) {
  const FunctionSet sees_groups = graph.reaching([&](const Function& function) {
    return function.definition == nullptr || function.has_group_state ||
           graph.calls_builtin(function, reveals_groups);
  });
  Declarations result;
  clang::ASTNameGenerator mangler(context);
  llvm::DenseSet<const clang::FunctionDecl*> described;
  for (const Function& function : graph.functions()) {
    if (function.is_kernel() && function.definition != nullptr) {
      result.kernels.push_back(
          describe_kernel(context, *function.definition, sees_groups.contains(&function)));
    }
    for (const clang::CallExpr* call : function.calls) {
      const clang::FunctionDecl* callee = call->getDirectCallee();
      // Clang's own built-ins become instructions, or calls under other names.
      if (!graph.builtin(*call).empty() && callee->getBuiltinID() == 0 &&
          described.insert(callee).second) {
        result.builtins.emplace(mangler.getName(callee), describe_builtin(context, *callee));
      }
    }
  }
  return result;
}

}  // namespace yoke::kernels::helper
