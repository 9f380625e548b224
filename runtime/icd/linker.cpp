#include "runtime/icd/linker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <set>
#include <sstream>
#include <yoke/error.hpp>

namespace yoke::icd {
namespace {

/// A unit's options, sorted by whom they can apply to once it is part of a larger source.
struct UnitOptions {
  explicit UnitOptions(const std::string& options) {
    using Separator = boost::escaped_list_separator<char>;
    std::string flag;
    for (const std::string& token :
         boost::tokenizer<Separator>(options, Separator("", " \t\n", "\""))) {
      if (token.empty()) continue;
      const std::string word = std::exchange(flag, "") + token;
      if (word == "-D" || word == "-I") {
        flag = word;
      } else if (word.starts_with("-D")) {
        const std::size_t equals = std::min(word.find('='), word.size());
        definitions += fmt::format("#define {} {}\n", word.substr(2, equals - 2),
                                   equals < word.size() ? word.substr(equals + 1) : "1");
      } else if (word.starts_with("-I")) {
        const char* quote = word.find(' ') == std::string::npos ? "" : "\"";
        folders += fmt::format(" -I {0}{1}{0}", quote, word.substr(2));
      } else if (word.starts_with("-cl-std=")) {
        standard = word;
      } else {
        others.insert(word);
      }
    }
  }

  std::string definitions;
  std::string folders;
  std::string standard;
  std::set<std::string> others;
};

/// Undoes the `#define` lines of a text. Those of its headers stay, as do the headers' guards.
std::string undefinitions(const std::string& text) {
  std::string result;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    char hash = 0;
    std::string directive;
    std::string name;
    if (line.find("define") == std::string::npos) continue;
    std::istringstream(line) >> hash >> directive >> name;
    if (hash == '#' && directive == "define")
      result += "#undef " + name.substr(0, name.find_first_of("(\\/")) + '\n';
  }
  return result;
}

}  // namespace

void link_into(Binary& output, const Binary& input) {
  output.units.insert(output.units.end(), input.units.begin(), input.units.end());
  for (const auto& [name, text] : input.files) {
    if (output.files.emplace(name, text).first->second != text)
      throw BuildError("Yoke", "the linked programs include different files as " + name);
  }
}

kernels::Request whole_program(const Binary& binary) {
  kernels::Request request;
  request.files = binary.files;
  if (binary.units.size() == 1) {
    request.source = binary.units.front().source;
    request.options = binary.units.front().options;
    return request;
  }
  std::string standard;
  // An option such as fast math applies only if every unit asked for it.
  std::set<std::string> common = UnitOptions(binary.units.front().options).others;
  for (std::size_t i = 0; i < binary.units.size(); ++i) {
    const std::string& source = binary.units[i].source;
    const UnitOptions options(binary.units[i].options);
    request.source += fmt::format("{}#line 1 \"unit {}\"\n{}\n\n{}", options.definitions, i + 1,
                                  source, undefinitions(options.definitions + source));
    request.options += options.folders;
    standard = std::max(standard, options.standard);
    std::erase_if(common, [&](const std::string& word) { return !options.others.contains(word); });
  }
  request.options += ' ' + standard;
  for (const std::string& word : common) request.options += ' ' + word;
  return request;
}

}  // namespace yoke::icd
