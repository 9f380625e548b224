#include "runtime/programs/source_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <yoke/error.hpp>

#include "runtime/support/file.hpp"

namespace yoke::core {
namespace {

std::string from_utf16(std::string_view bytes, bool little_endian) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto low = static_cast<unsigned char>(bytes[little_endian ? i : i + 1]);
    const auto high = static_cast<unsigned char>(bytes[little_endian ? i + 1 : i]);
    units.push_back(static_cast<char16_t>(high << 8 | low));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

std::string read_source_file(const std::filesystem::path& file) {
  const File opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const std::optional<std::string> bytes = opened ? opened.read_all(kLargestSource) : std::nullopt;
  if (!bytes) {
    throw ArgumentError(
        fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return clean_source(*bytes);
}

std::string clean_source(std::string_view source) {
  if (source.size() > kLargestSource) {
    throw ArgumentError(
        fmt::format("the source has {} bytes; the limit is {}", source.size(), kLargestSource));
  }
  std::string text = source.starts_with("\xFF\xFE")   ? from_utf16(source, true)
                     : source.starts_with("\xFE\xFF") ? from_utf16(source, false)
                                                      : std::string(source);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text.erase(text.find_last_not_of('\0') + 1);
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

void check_build_options(const std::string& options) {
  struct Lookalike {
    std::string_view bytes;
    const char* name;
    const char* meant;
  };
  constexpr Lookalike kLookalikes[] = {{"\u2013", "an en dash", "a hyphen"},
                                       {"\u2014", "an em dash", "a hyphen"},
                                       {"\u2011", "a non-breaking hyphen", "a plain hyphen"},
                                       {"\u2212", "a minus sign", "a hyphen"},
                                       {"\u201C", "a curly quote", "a straight one"}};
  for (const Lookalike& lookalike : kLookalikes) {
    for (std::size_t at = options.find(lookalike.bytes); at != std::string::npos;
         at = options.find(lookalike.bytes, at + 1)) {
      // Inside a path or a macro's value it may be meant.
      const std::size_t start = options.find_last_of(" \t\n", at) + 1;
      const std::string word = options.substr(start, options.find_first_of(" \t\n", at) - start);
      const bool starts_option = at == start && word.size() > lookalike.bytes.size();
      if (!starts_option && !word.starts_with("-cl")) continue;
      throw ArgumentError(fmt::format("the build option \"{}\" has {} where {} belongs", word,
                                      lookalike.name, lookalike.meant));
    }
  }
}

}  // namespace yoke::core
