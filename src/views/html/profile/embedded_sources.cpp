#include "views/html/profile/embedded_sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "profile/heat.h"

namespace spent::views::html {
namespace {

/// Only LF ends a line, as the compilers count.
std::vector<std::string> source_lines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

std::size_t utf16_length(std::string_view utf8) {
  std::size_t units = 0;
  for (const char each : utf8) {
    const auto byte = static_cast<unsigned char>(each);
    if ((byte & 0xC0) != 0x80) units += byte >= 0xF0 ? 2 : 1;
  }
  return units;
}

}  // namespace

void EmbeddedSources::find(const profile::Symbols& symbols, const SourceFinder& finder) {
  for (profile::FileId file(0); file < symbols.files().size(); file = profile::FileId(file + 1)) {
    const std::string_view name = symbols[file];
    const auto [entry, added] = files_.try_emplace(std::string(name));
    if (!added) continue;
    SourceMiss miss{};
    if (const std::optional<SourceFile> found = finder.find(name, use_.warnings, &miss)) {
      entry->second = source_lines(found->bytes);
      use_.embedded.push_back(found->path.string());
    } else if (symbols.is_library(file)) {
      absences_[entry->first] = "This is a library's code, and its source is not here";
    } else {
      const std::string& why = absences_[entry->first] = explain(miss, name);
      if (miss == SourceMiss::not_found) {
        use_.missing.emplace_back(name);
      } else if (miss != SourceMiss::no_file || name == "<expr>") {
        use_.warnings.push_back({fmt::format("{}: {}", name, why)});
      }
    }
  }
}

Value::Array EmbeddedSources::absences(const profile::Symbols& symbols) const {
  Value::Array reasons;
  for (const std::string_view name : symbols.files()) {
    const auto found = absences_.find(name);
    reasons.emplace_back(found == absences_.end() ? "" : found->second);
  }
  return reasons;
}

std::size_t EmbeddedSources::offset(std::string_view file, std::uint32_t line, std::uint32_t column,
                                    profile::ColumnUnit unit) const {
  const auto entry = files_.find(file);
  if (entry == files_.end() || column == 0) return 0;
  const std::optional<Lines>& lines = entry->second;
  if (!lines || line == 0 || line > lines->size()) return 0;
  const std::string_view text = (*lines)[line - 1];
  return utf16_length(to_utf8(text.substr(0, offset_of_column(text, column, unit))));
}

void EmbeddedSources::write(JsonWriter& json) const {
  json.begin_array();
  for (const auto& [name, lines] : files_) {
    if (!lines) continue;
    json.begin_object().member("name", name).key("lines").begin_array();
    for (const std::string& line : *lines) json.text(line);
    json.end_array().end_object();
  }
  json.end_array();
}

}  // namespace spent::views::html
