#include "profile/symbols.h"

#include <algorithm>
#include <array>
#include <stdexcept>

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

void Symbols::require_whole() const {
  if (is_part_) throw std::logic_error("nothing can be added to the symbols of a filtered profile");
}

Symbols Symbols::part(std::span<const FrameId> frames) const {
  Symbols part;
  part.text_ = text_;
  part.is_part_ = true;
  // Each is copied when it is first met.
  const auto copier = []<class Key>(Key /*kind*/, std::size_t count, auto copy) {
    return [copy, numbers = std::vector<Key>(count), next = std::size_t{0}](Key id) mutable {
      if (!id.valid()) return id;
      if (numbers[id].valid()) return numbers[id];
      copy(id);
      return numbers[id] = Key(next++);
    };
  };
  auto file = copier(FileId(), files_.size(), [&](FileId id) { part.files_.push_back(files_[id]); });
  auto function = copier(FunctionId(), functions_.size(), [&](FunctionId id) {
    part.functions_.emplace_back(functions_[id]).file = file(functions_[id].file);
    part.distinctions_.push_back(distinctions_[id]);
  });
  auto range = copier(RangeId(), ranges_.size(), [&](RangeId id) {
    part.ranges_.emplace_back(ranges_[id]).file = file(ranges_[id].file);
  });
  part.functions_.reserve(std::min(frames.size(), functions_.size()));
  part.ranges_.reserve(std::min(frames.size(), ranges_.size()));
  part.frames_.reserve(frames.size());
  for (const FrameId id : frames)
    part.frames_.push_back({function(frames_[id].function), range(frames_[id].range), frames_[id].internal});
  part.library_files_.resize(part.files_.size());
  return part;
}

FileId Symbols::add_file(std::string_view path) {
  require_whole();
  const std::string_view stored = text_->store_utf8(path);
  const auto [entry, added] = file_ids_.try_emplace(stored.data(), files_.size());
  if (added) {
    files_.push_back(stored);
    library_files_.push_back(false);
  }
  return entry->second;
}

FunctionId Symbols::add_function(const Function& function, std::string_view distinction) {
  require_whole();
  Function stored = function;
  stored.name = text_->store_utf8(function.name);
  stored.module = text_->store_utf8(function.module);
  distinction = text_->store_utf8(distinction);
  const Function& position = is_anonymous(function.name) ? function : Function();
  const auto [entry, added] = function_ids_.try_emplace(
      {stored.name.data(), stored.module.data(), distinction.data(), position.file, position.line},
      functions_.size());
  if (added) {
    stored.stable_name = text_->store_utf8(function.stable_name);
    functions_.push_back(stored);
    distinctions_.push_back(distinction);
  }
  return entry->second;
}

RangeId Symbols::add_range(const Range& range) {
  require_whole();
  const auto [entry, added] = range_ids_.try_emplace(
      {range.file, range.line, range.column, range.end_line, range.end_column}, ranges_.size());
  if (added) ranges_.push_back(range);
  return entry->second;
}

RangeId Symbols::add_line(FileId file, std::uint32_t line) {
  return file.valid() && line != 0 ? add_range({.file = file, .line = line}) : RangeId();
}

FrameId Symbols::add_frame(const Frame& frame) {
  require_whole();
  const auto [entry, added] =
      frame_ids_.try_emplace({frame.function, frame.range, frame.internal}, frames_.size());
  if (added) frames_.push_back(frame);
  return entry->second;
}

}  // namespace spent::profile
