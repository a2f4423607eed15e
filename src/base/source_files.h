#pragma once

#include <spent/diagnostics.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spent {

struct SourceFile {
  std::filesystem::path path;  ///< Where it was found.
  std::string bytes;           ///< As on disk, since some profiles count columns in bytes.
  bool guessed = false;        ///< Only its base name agrees.
  bool changed = false;        ///< It is newer than the profile.
};

/// Why a source is not shown.
enum class SourceMiss : std::uint8_t {
  not_found,  ///< The only one that another folder to search may mend.
  no_file,    ///< Such as "<expr>" or a URL.
  too_large,
  not_text,
  unreadable,
};

/// "Source not found; …": a sentence without its full stop, with the remedy if there is one.
std::string explain(SourceMiss miss, std::string_view name);

/// Whether a path is below a folder, and in no dot-file or dot-folder there. Both must have links resolved.
bool lies_openly_under(const std::filesystem::path& real, const std::filesystem::path& root);

/// Finds the sources that a profile names. A profile is untrusted and a report is shared, so it reads
/// only regular files under its roots, after resolving links, and no dot-file or dot-folder there.
class SourceFinder {
 public:
  /// A folder that the user named. Roots are searched in the order added.
  void add_root(const std::filesystem::path& folder);
  /// The profile's folder or the current one; ignored if it is "/".
  void add_implied_root(const std::filesystem::path& folder);
  /// Says which file holds the text of `name`, such as R's "<expr>". The caller vouches for the file.
  void supply(std::string name, std::filesystem::path file);
  /// Sources that were changed after the earliest such file get a warning.
  void add_profile(const std::filesystem::path& file);

  /// Matches `name` by its longest suffix that exists under a root; warns if the file is guessed or changed.
  /// Says in `miss` why there is none.
  std::optional<SourceFile> find(std::string_view name, std::vector<Warning>& warnings,
                                 SourceMiss* miss = nullptr) const;

 private:
  std::optional<SourceFile> search(std::string_view name, SourceMiss& miss) const;

  std::optional<std::filesystem::file_time_type> profiled_;
  std::vector<std::filesystem::path> roots_;
  std::map<std::string, std::filesystem::path, std::less<>> supplied_;
};

}  // namespace spent
