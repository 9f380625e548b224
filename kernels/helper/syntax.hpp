// All that is taken from the syntax tree of a preprocessed program.
#pragma once

#include "kernels/helper/declarations.hpp"

namespace clang {
class ASTContext;
}

namespace yoke::kernels::helper {

struct Rewritten {
  std::string source;
  bool lowers_pipes = false;
  /// What the program uses that cannot be rewritten, if anything.
  std::string obstacle;
};

struct Syntax {
  Declarations declarations;
  Rewritten rewritten;
};

Syntax read_syntax(clang::ASTContext& context);

}  // namespace yoke::kernels::helper
