#pragma once

#include <memory>
#include <string_view>

#include "base/output.h"
#include "base/value.h"

namespace spent {

/// Streams compact JSON. The result is always valid: text is mended to UTF-8 and NaN becomes null.
class JsonWriter {
 public:
  explicit JsonWriter(Output& out);
  ~JsonWriter();

  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);
  JsonWriter& text(std::string_view text);
  JsonWriter& number(double number);
  JsonWriter& value(const Value& value);
  JsonWriter& member(std::string_view name, const Value& content) { return key(name).value(content); }
  /// Adds the members to the open object.
  JsonWriter& members(const Value::Object& object);
  /// Ends a whole value with a newline; another may follow.
  void end_line();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spent
