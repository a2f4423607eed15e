#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/diagnostics.h"

namespace spent::formats {

enum class Skip : std::uint8_t { hidden, repeated, empty, broken_link, special, cut_short, unknown_format };

/// All that a folder holds, through its subfolders and links: what to read, and what is passed over.
class Folder {
 public:
  /// Throws Error if it, or a folder in it, cannot be listed.
  explicit Folder(const std::string& path);

  /// Files and recordings in name order, each once, however many links lead to it.
  const std::vector<std::string>& inputs() const { return inputs_; }
  void skip(const std::string& path, Skip reason);
  /// Names what was skipped, in one message for each reason. A day without jobs leaves an empty log, but an
  /// empty profile is a run that was lost.
  void report(Diagnostics& diagnostics, bool holds_profiles) const;

 private:
  std::string path_;
  std::vector<std::string> inputs_;
  std::map<Skip, std::vector<std::string>> skipped_;
};

}  // namespace spent::formats
