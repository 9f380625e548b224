// Nested values as one flat MessagePack array of integers and strings, behind a checksum.
//
// A struct takes part through an overload of `fields` that ties its members together.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

namespace yoke::kernels {

using Token = std::variant<std::int64_t, std::string>;

std::string pack(const std::vector<Token>& tokens);
/// Throws, as `malformed` does, for bytes that `pack` could not have written.
std::vector<Token> unpack(std::string_view bytes);
[[noreturn]] void malformed();

class Writer {
 public:
  template <typename T>
  static std::string encode(const T& value) {
    Writer writer;
    writer.write(value);
    return pack(writer.tokens_);
  }

 private:
  template <typename T>
  void write(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      tokens_.emplace_back(static_cast<std::int64_t>(value));
    } else if constexpr (requires { value.size(); }) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else if constexpr (requires { *value; }) {
      write(static_cast<bool>(value));
      if (value) write(*value);
    } else if constexpr (requires { value.first; }) {
      write(value.first);
      write(value.second);
    } else {
      // `fields` serves both directions, so it takes a mutable reference.
      std::apply([this](const auto&... member) { (this->write(member), ...); },
                 fields(const_cast<T&>(value)));
    }
  }
  void write(const std::string& text) { tokens_.emplace_back(text); }

  std::vector<Token> tokens_;
};

class Reader {
 public:
  template <typename T>
  static T decode(std::string_view bytes) {
    Reader reader(unpack(bytes));
    T value;
    reader.read(value);
    if (reader.next_ != reader.tokens_.size()) malformed();
    return value;
  }

 private:
  static constexpr unsigned kMaxNesting = 128;

  explicit Reader(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  template <typename T>
  T& take() {
    T* token = next_ < tokens_.size() ? std::get_if<T>(&tokens_[next_++]) : nullptr;
    if (token == nullptr) malformed();
    return *token;
  }

  template <typename T>
  T next() {
    T value{};
    read(value);
    return value;
  }

  template <typename T>
  void read(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const std::int64_t number = take<std::int64_t>();
      value = static_cast<T>(number);
      if (static_cast<std::int64_t>(value) != number || (std::is_enum_v<T> && number < 0)) {
        malformed();
      }
    } else {
      if (++nesting_ > kMaxNesting) malformed();
      std::apply([this](auto&... member) { (this->read(member), ...); }, fields(value));
      --nesting_;
    }
  }
  void read(std::string& text) { text = std::move(take<std::string>()); }

  // Containers grow as their elements arrive, so a false count cannot exhaust memory.
  template <typename T>
  void read(std::vector<T>& values) {
    for (auto count = next<std::size_t>(); count > 0; --count) read(values.emplace_back());
  }
  template <typename Key, typename T>
  void read(std::map<Key, T>& values) {
    for (auto count = next<std::size_t>(); count > 0; --count) read(values[next<Key>()]);
  }
  template <typename T, std::size_t N>
  void read(std::array<T, N>& values) {
    if (next<std::size_t>() != N) malformed();
    for (T& value : values) read(value);
  }
  template <typename T>
  void read(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <typename T>
  void read(std::shared_ptr<const T>& value) {
    if (next<bool>()) value = std::make_shared<const T>(next<T>());
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  unsigned nesting_ = 0;
};

}  // namespace yoke::kernels
