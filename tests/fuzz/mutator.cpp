#include "tests/fuzz/mutator.hpp"

#include <algorithm>
#include <cctype>

#include "kernels/archive.hpp"
#include "kernels/digest.hpp"

namespace fuzz {

std::size_t Mutator::changes() { return 1 + below(std::size_t{1} << below(5)); }

std::int64_t Mutator::near_or_awkward(std::int64_t number) {
  const auto step = below(5) - 2;
  const std::uint64_t power = std::uint64_t{1} << below(64);
  const std::uint64_t choices[] = {number + step, below(40), power + step, step - power, engine_()};
  return static_cast<std::int64_t>(pick(choices));
}

template <class Sequence>
void Mutator::rearrange(Sequence& sequence) {
  const std::size_t first = below(sequence.size());
  const std::size_t count = std::min(changes(), sequence.size() - first);
  const Sequence run(sequence.begin() + first, sequence.begin() + first + count);
  const std::size_t kind = below(3);
  if (kind > 0) sequence.erase(sequence.begin() + first, sequence.begin() + first + count);
  if (kind < 2)
    sequence.insert(sequence.begin() + below(sequence.size() + 1), run.begin(), run.end());
}

std::string Mutator::bytes(std::string input) {
  for (std::size_t left = changes(); left > 0; --left) {
    const std::size_t kind = below(16), at = below(input.size() + 1);
    if (at == input.size() || kind < 2) {
      input.insert(at, 1, static_cast<char>(engine_()));
    } else if (kind < 7) {
      input[at] ^= static_cast<char>(1 << below(8));
    } else if (kind < 10) {
      input[at] = pick("\xFF\x80\x7F\n \"\\,:-.0[]{}#");
    } else if (kind < 14) {
      rearrange(input);
    } else if (kind == 14) {
      input.insert(at, std::size_t{1} << below(15), input[at]);
    } else {
      input.resize(at);
    }
  }
  return input;
}

std::string Mutator::text(std::string input) {
  static const std::vector<std::string> kOddities{
      "", "0", "-0", "-1", "1e-29", "1e-320", "9e11", "1e308", "1e999", "nan", "inf", "null", "[]"};
  if (input.empty() || below(3) == 0) return bytes(std::move(input));
  for (std::size_t left = changes(); left > 0 && !input.empty(); --left) {
    const std::size_t digit = input.find_first_of("0123456789", below(input.size()));
    if (digit == std::string::npos) continue;
    const char* number = "0123456789.e-";
    const std::size_t begin = input.find_last_not_of(number, digit) + 1;
    input.replace(begin, input.find_first_not_of(number, digit) - begin,
                  below(2) ? pick(kOddities) : std::to_string(near_or_awkward(1)));
  }
  return input;
}

std::string Mutator::archive(const std::string& input) {
  using yoke::kernels::digest;
  if (below(16) == 0) return bytes(input);
  if (below(8) == 0) {
    const std::string payload = bytes(input.substr(digest("").size()));
    return digest(payload) + payload;
  }
  std::vector<yoke::kernels::Token> tokens = yoke::kernels::unpack(input);
  for (std::size_t left = changes(); left > 0 && !tokens.empty(); --left) {
    yoke::kernels::Token& token = tokens[below(tokens.size())];
    if (below(32) == 0) {
      rearrange(tokens);
    } else if (auto* number = std::get_if<std::int64_t>(&token)) {
      *number = near_or_awkward(*number);
    } else {
      token = text(std::get<std::string>(token));
    }
  }
  return yoke::kernels::pack(tokens);
}

}  // namespace fuzz
