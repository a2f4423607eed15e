#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source_files.h"
#include "record/folder.h"

namespace spent::record {

/// Copies into the recording the sources that its stacks name.
class SourceKeeper {
 public:
  /// Looks in `folders`, the current folder, and those of the files that the command names.
  /// Throws Error if one of `folders` is none.
  SourceKeeper(const std::vector<std::string>& command, const std::vector<std::string>& folders);

  void keep_in(Folder& folder) { folder_ = &folder; }
  /// A further folder in which the command ran something.
  void add_folder(const std::filesystem::path& folder);

  /// What stacks should call a file that a process in `folder` calls `name`: its path from spent's own
  /// folder.
  std::string name_for_file(std::string_view name, const std::filesystem::path& folder) const;
  /// What they should call code that is in no file: "<noun>", and for other code "<noun 2>".
  std::string name_for_text(std::string_view noun, const std::string& text);

  /// Does nothing if it has tried before.
  void save(const std::string& name);

  std::vector<Warning> warnings;  ///< Such as of a file that has changed since the start.

 private:
  Folder* folder_ = nullptr;
  SourceFinder finder_;
  std::set<std::filesystem::path> roots_;
  std::map<std::string, std::string> texts_;
  std::set<std::string> tried_;
  std::filesystem::path here_ = std::filesystem::current_path();
  std::filesystem::file_time_type start_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace spent::record
