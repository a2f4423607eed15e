#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "base/progress.h"
#include "formats/format.h"
#include "formats/recording/journal.h"

namespace spent::formats::recording {

/// Reads the files that a recording names, and notes them and their warnings in its contents.
/// A recording may come from anyone, so it can name only its own regular files, wherever links lead.
class Files {
 public:
  Files(const std::filesystem::path& folder, ReadOptions options);

  /// Nothing, after a warning, if the file is missing, empty or was read before.
  std::optional<Contents> profile(const std::string& name);
  Journal journal(const std::string& name);
  void add_source(const std::string& name, const std::string& copy);
  Contents finish();

  Diagnostics diagnostics;
  Contents contents;
  Progress progress{"joining"};

 private:
  std::optional<std::filesystem::path> file_under(const std::filesystem::path& real_root,
                                                  const std::string& name) const;
  std::optional<Input> open(const std::string& name);

  std::filesystem::path folder_;
  std::filesystem::path real_folder_;
  ReadOptions options_;
  std::set<std::filesystem::path> read_;
};

}  // namespace spent::formats::recording
