#include "base/value.h"

namespace spent {
namespace {
const Value& null_value() {
  static const Value null;
  return null;
}
}  // namespace

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(Array array) : data_(std::move(array)) {}
Value::Value(Object object) : data_(std::move(object)) {}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

bool Value::is_null() const { return std::holds_alternative<std::monostate>(data_); }
const bool* Value::flag() const { return std::get_if<bool>(&data_); }
const double* Value::number() const { return std::get_if<double>(&data_); }
const std::string* Value::text() const { return std::get_if<std::string>(&data_); }
const Value::Array* Value::array() const { return std::get_if<Array>(&data_); }
const Value::Object* Value::object() const { return std::get_if<Object>(&data_); }

const Value& Value::operator[](std::string_view key) const {
  return object() == nullptr ? null_value() : member(*object(), key);
}

const Value& Value::operator[](std::size_t index) const {
  return array() == nullptr || index >= array()->size() ? null_value() : (*array())[index];
}

bool Value::operator==(const Value& other) const { return data_ == other.data_; }

const Value& member(const Value::Object& object, std::string_view key) {
  for (const auto& [name, value] : object) {
    if (name == key) return value;
  }
  return null_value();
}

}  // namespace spent
