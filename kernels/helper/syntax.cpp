#include "kernels/helper/syntax.hpp"

#include "kernels/helper/rewrite.hpp"
#include "kernels/helper/signatures.hpp"

namespace yoke::kernels::helper {

Syntax read_syntax(clang::ASTContext& context) {
  const CallGraph graph(context);
  return {read_signatures(context, graph), rewrite(context, graph)};
}

}  // namespace yoke::kernels::helper
