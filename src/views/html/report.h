#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json_writer.h"
#include "base/output.h"
#include "views/html/privacy/privacy.h"

namespace spent::views::html {

/// One input as the page gets it: a JSON object and named columns of numbers, all compressed.
class Document {
 public:
  /// `kind` picks the page that shows it, in viewer/src/main.tsx.
  Document(std::string_view kind, std::string_view name);

  /// Stands inside the document's object: add members to it.
  JsonWriter& json() { return json_; }

  /// Values are kept exactly. Whole numbers that are small, or close to the one before, take a byte or so.
  void add_column(std::string_view name, std::span<const double> values);
  template <class ValueAt>
  void add_column(std::string_view name, std::size_t size, ValueAt value_at) {
    std::vector<double> values(size);
    for (std::size_t index = 0; index < size; ++index) values[index] = static_cast<double>(value_at(index));
    add_column(name, values);
  }

 private:
  friend class Report;
  struct Column {
    std::string name;
    std::size_t size = 0;
    std::string_view encoding;
    std::string bytes;  ///< Packed only when the report is written, all columns side by side.
  };

  void write(JsonWriter& envelope) const;

  std::string kind_;
  std::string name_;
  Output json_text_;
  JsonWriter json_{json_text_};
  std::string packed_json_;
  std::vector<Column> columns_;
};

/// One self-contained page. viewer/src/shell/documents.ts reads what it writes.
class Report {
 public:
  explicit Report(Privacy privacy = {}) : privacy_(std::move(privacy)) {}

  Document& add(std::string_view kind, std::string_view name) { return documents_.emplace_back(kind, name); }
  std::size_t size() const { return documents_.size(); }

  /// Once only. 0 threads means one for each core.
  Withheld write(Output& out, unsigned threads = 0);
  /// Writes it to a file, which must be none of `inputs`, and new or an earlier page.
  Withheld save(const std::string& path, const std::vector<std::string>& inputs, unsigned threads);

 private:
  Privacy privacy_;
  std::deque<Document> documents_;
};

}  // namespace spent::views::html
