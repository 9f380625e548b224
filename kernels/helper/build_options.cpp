#include "kernels/helper/build_options.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace yoke::kernels::helper {
namespace {

bool is_standard(std::string_view word) { return word.starts_with("-cl-std="); }

bool changes_meaning(std::string_view word) {
  return is_standard(word) || word == "-cl-fast-relaxed-math" || word == "-cl-finite-math-only" ||
         word == "-cl-single-precision-constant";
}

}  // namespace

BuildOptions::BuildOptions(const std::string& options) : language{"-cl-std=CL1.2"} {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(options, saver, words);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I") ||
        word == "-include") {
      preprocessor.emplace_back(word);
      const bool value_follows = word.size() == 2 || word == "-include";
      if (value_follows && i + 1 < words.size()) preprocessor.emplace_back(words[++i]);
    } else {
      driver.emplace_back(word);
      if (changes_meaning(word)) language.emplace_back(word);
    }
  }
}

void BuildOptions::set_standard(const std::string& version) {
  for (std::vector<std::string>* words : {&language, &driver}) {
    std::erase_if(*words, is_standard);
    words->push_back("-cl-std=" + version);
  }
}

}  // namespace yoke::kernels::helper
