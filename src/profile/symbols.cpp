#include "profile/symbols.h"

#include <algorithm>
#include <array>

namespace spent::profile {

std::string_view kind_name(Kind kind) {
  constexpr std::array kNames{"ordinary", "gc",   "idle",     "waiting",    "runtime",
                              "jit",      "copy", "internal", "unprofiled", "call_site"};
  return kNames[static_cast<std::size_t>(kind)];
}

bool is_anonymous(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"(anonymous)", "<anonymous>", "<Anonymous>", "<lambda>", "<listcomp>",
                                       "<dictcomp>", "<setcomp>", "<genexpr>"});
  return std::ranges::find(kNames, name) != kNames.end();
}

FileId Symbols::add_file(std::string_view path) {
  const std::string_view stored = text_.store_utf8(path);
  const auto [entry, added] = file_ids_.try_emplace(stored.data(), files_.size());
  if (added) {
    files_.push_back(stored);
    library_files_.push_back(false);
  }
  return entry->second;
}

FunctionId Symbols::add_function(const Function& function, std::string_view distinction) {
  Function stored = function;
  stored.name = text_.store_utf8(function.name);
  stored.module = text_.store_utf8(function.module);
  distinction = text_.store_utf8(distinction);
  const Function& position = is_anonymous(function.name) ? function : Function();
  const auto [entry, added] = function_ids_.try_emplace(
      {stored.name.data(), stored.module.data(), distinction.data(), position.file, position.line},
      functions_.size());
  if (added) {
    stored.stable_name = text_.store_utf8(function.stable_name);
    functions_.push_back(stored);
    distinctions_.push_back(distinction);
  }
  return entry->second;
}

RangeId Symbols::add_range(const Range& range) {
  const auto [entry, added] = range_ids_.try_emplace(
      {range.file, range.line, range.column, range.end_line, range.end_column}, ranges_.size());
  if (added) ranges_.push_back(range);
  return entry->second;
}

RangeId Symbols::add_line(FileId file, std::uint32_t line) {
  return file.valid() && line != 0 ? add_range({.file = file, .line = line}) : RangeId();
}

FrameId Symbols::add_frame(const Frame& frame) {
  const auto [entry, added] =
      frame_ids_.try_emplace({frame.function, frame.range, frame.internal}, frames_.size());
  if (added) frames_.push_back(frame);
  return entry->second;
}

}  // namespace spent::profile
