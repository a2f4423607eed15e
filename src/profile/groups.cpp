#include "profile/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace spent::profile {
namespace {

std::optional<Groups::Key> key_of(const Symbols& symbols, const Frame& frame, Grouping grouping) {
  if (grouping == Grouping::line) {
    if (!frame.range.valid()) return std::nullopt;
    return Groups::Key{.file = symbols[frame.range].file, .line = symbols[frame.range].line};
  }
  const Function function = frame.function.valid() ? symbols[frame.function] : Function();
  if (const FileId file = frame.range.valid() ? symbols[frame.range].file : function.file;
      grouping == Grouping::file && file.valid()) {
    return Groups::Key{.name = symbols[file], .file = file};
  }
  if (grouping == Grouping::module && !function.module.empty()) {
    return Groups::Key{.name = function.module, .module = function.module};
  }
  return std::nullopt;
}

}  // namespace

Groups group_frames(const Profile& profile, Grouping grouping) {
  const Symbols& symbols = profile.symbols;
  Groups groups{.grouping = grouping};
  if (grouping == Grouping::track) {
    for (const Track& track : profile.tracks) groups.keys.push_back({.name = track.name});
    if (profile.tracks.empty()) groups.keys.push_back({.name = "(whole run)"});
    groups.of_frame.assign(symbols.frames().size(), Groups::kNone);
    return groups;
  }
  groups.of_frame.reserve(symbols.frames().size());
  if (grouping == Grouping::function) {
    for (const Function& function : symbols.functions()) {
      groups.keys.push_back(
          {function.name, function.module, function.file, function.line, FunctionId(groups.keys.size())});
    }
    for (const Frame& frame : symbols.frames()) {
      groups.of_frame.push_back(frame.function.valid() ? std::uint32_t(frame.function) : Groups::kNone);
    }
    return groups;
  }
  // Stored text is unique, so its address is its identity.
  absl::flat_hash_map<std::tuple<const void*, FileId, std::uint32_t>, std::uint32_t> numbers;
  if (grouping == Grouping::line) {
    numbers.reserve(symbols.ranges().size());
    groups.keys.reserve(symbols.ranges().size());
  }
  for (const Frame& frame : symbols.frames()) {
    std::uint32_t group = Groups::kNone;
    if (const auto key = key_of(symbols, frame, grouping)) {
      const auto [entry, added] =
          numbers.try_emplace({key->module.data(), key->file, key->line}, groups.keys.size());
      if (added) groups.keys.push_back(*key);
      group = entry->second;
    }
    groups.of_frame.push_back(group);
  }
  return groups;
}

bool callers_inherit(const Profile& profile, const Groups& groups) {
  return profile.lines_include_unplaced_callees &&
         (groups.grouping == Grouping::line || groups.grouping == Grouping::file);
}

std::vector<std::uint32_t> owners(const Profile& profile, const Groups& groups) {
  profile.require_stacks();
  const bool inherit = callers_inherit(profile, groups);
  std::vector<std::uint32_t> owner(profile.tree.size(), Groups::kNone);
  for (NodeId node(1); node < owner.size(); node = NodeId(node + 1)) {
    const std::uint32_t own = groups.of_frame[profile.tree.frame(node)];
    owner[node] = own == Groups::kNone && inherit ? owner[profile.tree.parent(node)] : own;
  }
  return owner;
}

std::string label(const Profile& profile, const Groups::Key& key) {
  if (key.function.valid() || key.line == 0) return key.name.empty() ? "(unnamed)" : std::string(key.name);
  const std::string_view file = profile.symbols[key.file];
  return fmt::format("{}:{}", file.empty() ? "(console)" : file, key.line);
}

}  // namespace spent::profile
