#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "profile/profile.h"
#include "views/html/profile/profile_document.h"

namespace spent::views::html {

/// The text of the files that a document's runs name, each once.
class EmbeddedSources {
 public:
  void find(const profile::Symbols& symbols, const SourceFinder& finder);

  /// Where a profile's column falls in the line that the page gets, in UTF-16 units as JavaScript counts.
  /// 0 if there is no such line.
  std::size_t offset(std::string_view file, std::uint32_t line, std::uint32_t column,
                     profile::ColumnUnit unit) const;

  /// For each of the files, why its source is absent; empty if it is not, or was never looked for.
  Value::Array absences(const profile::Symbols& symbols) const;
  /// An array of {name, lines}.
  void write(JsonWriter& json) const;
  const SourceUse& use() const { return use_; }

 private:
  using Lines = std::vector<std::string>;

  std::map<std::string, std::optional<Lines>, std::less<>> files_;
  std::map<std::string, std::string, std::less<>> absences_;
  SourceUse use_;
};

}  // namespace spent::views::html
