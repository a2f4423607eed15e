#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace spent::formats::recording {

constexpr std::string_view kManifestName = "recording.json";
constexpr std::string_view kSourcesFolder = "sources";
/// Holds a folder for each `spent record` but the first.
constexpr std::string_view kTasksFolder = "tasks";

/// The JSON file of one `spent record`. docs/recordings.md specifies it: keys may be added, and anything else
/// that would mislead an older reader takes a new version. Paths are relative to the recording's folder.
struct Manifest {
  Value::Object run;                           ///< The command, its times and its job, as they are shown.
  Value::Object task;                          ///< Where it ran, and how its clock relates to the others'.
  std::string usage;                           ///< Its journal, or empty.
  std::vector<std::string> profiles;           ///< They add up. The journal may list more.
  std::string heap;                            ///< A heap profile of the same run, or empty.
  std::map<std::string, std::string> sources;  ///< The copy of each, by its name in the profile.
  std::map<std::string, std::string> modules;  ///< The package of each R function, by its name.
  std::vector<std::string> notes;              ///< What was not recorded, and what to do about it.
};

/// Nothing if the folder has no manifest. Throws Error if it has one that this version cannot read.
std::optional<Manifest> read_manifest(const std::filesystem::path& folder);
void write_manifest(const std::filesystem::path& folder, const Manifest& manifest);

}  // namespace spent::formats::recording
