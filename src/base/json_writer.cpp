#include "base/json_writer.h"

#include <rapidjson/writer.h>

#include <cmath>

#include "base/json_bytes.h"
#include "base/text.h"

namespace spent {

namespace {

bool needs_no_escape(std::string_view text) {
  bool special = false;
  for (const char c : text) special |= kIsSpecialInJson[static_cast<unsigned char>(c)];
  return !special;
}

}  // namespace

struct JsonWriter::State {
  // RapidJSON's output stream concept.
  using Ch = char;
  void Put(char c) { out.put(c); }
  void Flush() {}

  Output& out;
  rapidjson::Writer<State> writer{*this};
};

JsonWriter::JsonWriter(Output& out) : state_(new State{out}) {}
JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::begin_object() {
  state_->writer.StartObject();
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  state_->writer.EndObject();
  return *this;
}

JsonWriter& JsonWriter::begin_array() {
  state_->writer.StartArray();
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  state_->writer.EndArray();
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) { return text(name); }

JsonWriter& JsonWriter::text(std::string_view text) {
  if (needs_no_escape(text)) {
    // RapidJSON writes the comma or colon that is due. It would copy the text byte by byte.
    state_->writer.RawValue("\"", 1, rapidjson::kStringType);
    state_->out.write(text);
    state_->out.put('"');
    return *this;
  }
  if (!is_utf8(text)) return this->text(to_utf8(text));
  state_->writer.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
  return *this;
}

JsonWriter& JsonWriter::number(double number) {
  if (!std::isfinite(number)) {
    state_->writer.Null();
  } else if (number == std::round(number) && std::abs(number) < 0x1p63) {
    state_->writer.Int64(static_cast<std::int64_t>(number));
  } else {
    state_->writer.Double(number);
  }
  return *this;
}

JsonWriter& JsonWriter::value(const Value& value) {
  if (const auto* content = value.text()) return text(*content);
  if (const auto* content = value.number()) return number(*content);
  if (const auto* content = value.object()) return begin_object().members(*content).end_object();
  if (const auto* content = value.array()) {
    begin_array();
    for (const Value& element : *content) this->value(element);
    return end_array();
  }
  if (const auto* content = value.flag()) {
    state_->writer.Bool(*content);
  } else {
    state_->writer.Null();
  }
  return *this;
}

JsonWriter& JsonWriter::members(const Value::Object& object) {
  for (const auto& [name, content] : object) member(name, content);
  return *this;
}

void JsonWriter::end_line() {
  state_->out.put('\n');
  state_->writer.Reset(*state_);
}

}  // namespace spent
