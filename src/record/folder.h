#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/diagnostics.h"
#include "formats/recording/manifest.h"
#include "record/allocation.h"

namespace spent::record {

/// There is no room for a recording, which is no reason to stop a job.
class NoRoom : public Error {
 public:
  using Error::Error;
};

/// This process's share of a recording. The first to come writes at the top of the folder, and each further
/// one in a folder of its own, so nobody needs a lock.
class Folder {
 public:
  /// Takes a new or empty folder, or joins a recording of the same job; with no name, makes one up.
  /// Throws Error if it holds anything else.
  Folder(const std::string& name, const Allocation& allocation);

  const std::string& name() const { return name_; }
  /// Absolute, since the command may change its directory.
  const std::filesystem::path& root() const { return root_; }
  bool is_first() const { return own_.empty(); }
  /// The path, from the root, of a file of this process.
  std::string own(std::string_view file) const { return own_ / file; }

  /// Keeps `bytes` as the source that the profile calls `name`. Tasks share the copies.
  void save_source(const std::string& name, std::string_view bytes);
  void save_manifest();

  formats::recording::Manifest manifest;

 private:
  bool enter(const std::string& name, const Allocation& allocation);
  bool claim() const;
  bool belongs_to(const Allocation& allocation) const;
  void require(const std::error_code& error) const;

  std::string name_;
  std::filesystem::path root_;
  std::filesystem::path own_;
};

/// Names the recording for a `spent record` under the command, such as one that srun starts.
constexpr const char* kRecordingVariable = "SPENT_RECORDING";

}  // namespace spent::record
