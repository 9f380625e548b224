#include "kernels/archive.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "kernels/digest.hpp"

namespace yoke::kernels {
namespace {

using Json = nlohmann::json;

/// Takes one flat array. Refusing all else keeps the library's recursion off hostile nesting.
struct TokenCollector : Json::json_sax_t {
  std::vector<Token> tokens;
  bool started = false;

  bool add(Token token) {
    tokens.push_back(std::move(token));
    return started;
  }

  bool start_array(std::size_t) override { return !std::exchange(started, true); }
  bool end_array() override { return true; }
  bool number_integer(std::int64_t value) override { return add(value); }
  bool number_unsigned(std::uint64_t value) override { return add(std::int64_t(value)); }
  bool string(std::string& text) override { return add(std::move(text)); }

  bool null() override { return false; }
  bool boolean(bool) override { return false; }
  bool number_float(double, const std::string&) override { return false; }
  bool binary(Json::binary_t&) override { return false; }
  bool start_object(std::size_t) override { return false; }
  bool key(std::string&) override { return false; }
  bool end_object() override { return false; }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    return false;
  }
};

}  // namespace

void malformed() { throw std::runtime_error("the kernel analysis data is damaged"); }

std::string pack(const std::vector<Token>& tokens) {
  Json array = Json::array();
  for (const Token& token : tokens) {
    std::visit([&](const auto& value) { array.push_back(value); }, token);
  }
  std::string payload;
  Json::to_msgpack(array, payload);
  return digest(payload) + payload;
}

std::vector<Token> unpack(std::string_view bytes) {
  constexpr std::size_t kDigestSize = 32;
  if (bytes.size() < kDigestSize) malformed();
  const std::string_view payload = bytes.substr(kDigestSize);
  TokenCollector collector;
  if (digest(payload) != bytes.substr(0, kDigestSize) ||
      !Json::sax_parse(payload, &collector, Json::input_format_t::msgpack)) {
    malformed();
  }
  return std::move(collector.tokens);
}

}  // namespace yoke::kernels
