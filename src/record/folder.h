#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/recording/manifest.h"

namespace spent::record {

/// A recording that is being made. One that never gets a manifest is removed with the object.
class Folder {
 public:
  /// Takes a new or empty folder for itself; with no name, makes one up. Throws Error if it is in use.
  explicit Folder(const std::string& name);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  const std::string& name() const { return name_; }
  /// Absolute, since the command may change its directory.
  const std::filesystem::path& path() const { return path_; }
  /// For files that last only as long as the run.
  std::filesystem::path scratch() const { return path_ / ".scratch"; }

  /// Keeps `bytes` as the source that the profile calls `name`, and returns the copy's path.
  std::filesystem::path save_source(const std::string& name, std::string_view bytes);
  void save_manifest();

  formats::recording::Manifest manifest;

 private:
  bool claim(const std::string& name);

  std::string name_;
  std::filesystem::path path_;
  bool created_ = false;
  bool has_manifest_ = false;
};

}  // namespace spent::record
