#include "views/html/privacy/privacy.h"

#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/diagnostics.h"
#include "base/text.h"
#include "views/html/privacy/redactor.h"

namespace spent::views::html {
namespace {

/// What a text is, by the keys that lead to it.
enum class TextKind : std::uint8_t { name, free_text, host, command, source, warning, verbatim };

TextKind kind_under(std::string_view key, TextKind outer, bool top) {
  const auto among = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::find(keys, key) != keys.end();
  };
  // An array program's text names nobody, and the page counts offsets in it.
  if (top && key == "text") return TextKind::verbatim;
  if (top && key == "warnings") return TextKind::warning;
  if (key == "lines" && outer == TextKind::name) return TextKind::source;
  if (among({"host", "hostname", "hosts"})) return TextKind::host;
  if (among({"command", "cmdline", "arguments"}) || key.ends_with("_options") || key.ends_with("_arguments"))
    return TextKind::command;
  if (among({"info", "recording", "tracks", "warnings", "log", "failure", "markers", "comments"}))
    return TextKind::free_text;
  return outer;
}

/// RapidJSON's handler: copies a document, and hands each text to the redactor. The first pass only learns.
class DocumentCopier : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, DocumentCopier> {
 public:
  enum class Pass : std::uint8_t { learn, redact };

  DocumentCopier(Redactor& redactor, bool anonymise, Pass pass)
      : redactor_(redactor), anonymise_(anonymise), pass_(pass) {}

  std::string copy(const std::string& json) {
    rapidjson::StringStream stream(json.c_str());
    if (!rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, *this))
      throw Error("a document of the page is not valid JSON");
    return {buffer_.GetString(), buffer_.GetSize()};
  }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON's names.
  bool Null() { return is_warnings("text") || writer_.Null(); }
  bool Bool(bool flag) { return writer_.Bool(flag); }
  bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) {
    warning_has_line_ |= is_warnings("line");
    if (anonymise_ && is_warnings("line")) return writer_.Null();
    return writer_.RawValue(digits, size, rapidjson::kNumberType);
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    pass_ == Pass::learn ? learn({text, size}) : redact({text, size});
    return pass_ == Pass::redact || Null();
  }
  bool Key(const char* key, rapidjson::SizeType size, bool /*copy*/) {
    key_.assign(key, size);
    kind_ = kind_under(key_, outer_.back(), outer_.size() == 1);
    return is_warnings("text") || writer_.Key(key, size);
  }
  bool StartObject() {
    enter();
    return writer_.StartObject();
  }
  bool StartArray() {
    enter();
    return writer_.StartArray();
  }
  bool EndObject(rapidjson::SizeType /*members*/) {
    if (outer_.back() == TextKind::warning) write_warning_text();
    leave();
    return writer_.EndObject();
  }
  bool EndArray(rapidjson::SizeType /*elements*/) {
    leave();
    return writer_.EndArray();
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  void enter() {
    outer_.push_back(kind_);
    key_.clear();
    words_ = {};
  }
  void leave() {
    outer_.pop_back();
    key_.clear();
    if (!outer_.empty()) kind_ = outer_.back();
  }
  bool is_warnings(std::string_view key) const { return kind_ == TextKind::warning && key_ == key; }

  void learn(std::string_view text) {
    kind_ == TextKind::host ? redactor_.add_host(text) : redactor_.learn(text);
  }

  void redact(std::string_view text) {
    const bool in_array = key_.empty();
    if (is_warnings("text")) {
      warning_text_ = text;
    } else if (anonymise_ && (kind_ == TextKind::command || is_warnings("file"))) {
      if (!in_array) writer_.Null();
    } else if (kind_ == TextKind::command) {
      write(in_array ? redactor_.argument(text, words_) : redactor_.command(text));
    } else if (kind_ == TextKind::name) {
      write(redactor_.name(text));
    } else if (kind_ == TextKind::source) {
      write(redactor_.source_line(text));
    } else {
      write(kind_ == TextKind::verbatim ? std::string(text) : redactor_.free_text(text));
    }
  }

  /// Last in its object, since it depends on the line: what is quoted from one can be anything, such as
  /// somebody else's job.
  void write_warning_text() {
    const std::size_t first = warning_text_.find('"');
    const std::size_t last = warning_text_.rfind('"');
    if (first != last && (anonymise_ || warning_has_line_))
      warning_text_.replace(first + 1, last - first - 1, kWithheld);
    writer_.Key("text");
    write(redactor_.free_text(warning_text_));
    warning_has_line_ = false;
  }

  void write(const std::string& text) {
    writer_.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
  }

  Redactor& redactor_;
  bool anonymise_;
  Pass pass_;
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};

  std::vector<TextKind> outer_;  ///< Of each open object or array.
  TextKind kind_ = TextKind::name;
  std::string key_;  ///< Empty in an array.
  CommandFilter words_;
  std::string warning_text_;
  bool warning_has_line_ = false;
};

}  // namespace

Withheld make_private(const std::vector<std::string*>& names, const std::vector<std::string*>& objects,
                      const Privacy& privacy) {
  using Pass = DocumentCopier::Pass;
  Redactor redactor(privacy.anonymise);
  for (const std::string& person : privacy.people) redactor.add_person(person);
  for (const std::string* object : objects)
    DocumentCopier(redactor, privacy.anonymise, Pass::learn).copy(*object);
  for (std::string* object : objects)
    *object = DocumentCopier(redactor, privacy.anonymise, Pass::redact).copy(*object);
  for (std::string* name : names) *name = redactor.free_text(to_utf8(*name));
  return redactor.withheld();
}

}  // namespace spent::views::html
