#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace spent {

/// A small JSON-like value: a table's cell, a file's header, an answer. Null means "not known".
/// Copying and writing recurse, so the depth of nesting must not depend on the input.
class Value {
 public:
  using Array = std::vector<Value>;
  using Object = std::vector<std::pair<std::string, Value>>;  ///< Keeps its keys in order.

  Value();
  Value(bool flag);
  Value(double number);
  template <std::integral Integer>
  Value(Integer number) : Value(static_cast<double>(number)) {}
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(Array array);
  Value(Object object);
  template <class T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

  // Out of line, so that the variant's code is compiled once.
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  /// Null for an empty text or a 0, where the model uses that to mean "unknown".
  static Value unless_empty(std::string_view text) { return text.empty() ? Value() : Value(text); }
  static Value unless_zero(double number) { return number == 0 ? Value() : Value(number); }

  bool is_null() const;
  /// Each is null when the value is of another type.
  const bool* flag() const;
  const double* number() const;
  const std::string* text() const;
  const Array* array() const;
  const Object* object() const;

  /// A member or element; null when there is none.
  const Value& operator[](std::string_view key) const;
  const Value& operator[](std::size_t index) const;
  bool operator==(const Value& other) const;

 private:
  std::variant<std::monostate, bool, double, std::string, Array, Object> data_;
};

/// The member with this key; null when there is none.
const Value& member(const Value::Object& object, std::string_view key);

}  // namespace spent
