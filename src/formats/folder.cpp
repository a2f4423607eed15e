#include "formats/folder.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/text.h"
#include "formats/recording/manifest.h"

namespace spent::formats {
namespace {

constexpr std::size_t kNamedEntries = 20;
/// In the order of Skip.
constexpr std::array<std::string_view, 7> kSkipReasons = {"hidden",
                                                          "a second way to the same files",
                                                          "empty",
                                                          "a link to nothing",
                                                          "not a regular file",
                                                          "compressed data that is truncated",
                                                          "being of no known format"};

}  // namespace

Folder::Folder(const std::string& path) : path_(path) {
  namespace fs = std::filesystem;
  const fs::path root = fs::canonical(path);
  const auto holds_root = [&](const fs::path& other) {
    return std::ranges::mismatch(other, root).in1 == other.end();
  };
  std::set<fs::path> seen;
  // Links come last, so that a file is read under its own name.
  std::set<std::pair<bool, fs::path>> pending;
  const auto list = [&](const fs::path& folder) {
    std::error_code error, ignored;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
      pending.emplace(entry->is_symlink(ignored), entry->path());
    if (error) fail_on(folder.native(), "cannot read the folder: " + error.message());
  };

  for (list(path); !pending.empty();) {
    const fs::path entry = pending.extract(pending.begin()).value().second;
    std::error_code error;
    const fs::path real = fs::canonical(entry, error);
    if (entry.filename().native().starts_with('.')) {
      skip(entry, Skip::hidden);
    } else if (error == std::errc::permission_denied) {
      fail_on(entry.native(), "cannot open: " + error.message());
    } else if (error) {
      skip(entry, Skip::broken_link);
    } else if (holds_root(real) || !seen.insert(real).second) {
      skip(entry, Skip::repeated);
    } else if (is_regular_file(real, error) || exists(real / recording::kManifestName, error)) {
      inputs_.push_back(entry);
    } else if (is_directory(real, error)) {
      list(entry);
    } else {
      skip(entry, Skip::special);
    }
  }
  std::ranges::sort(inputs_);
}

void Folder::skip(const std::string& path, Skip reason) {
  skipped_[reason].push_back('"' + visible(std::filesystem::path(path).lexically_relative(path_).native()) +
                             '"');
}

void Folder::report(Diagnostics& diagnostics, bool holds_profiles) const {
  for (const auto& [reason, names] : skipped_) {
    const auto named = static_cast<std::ptrdiff_t>(std::min(names.size(), kNamedEntries));
    std::string text = fmt::format("skipped as {}: {}", kSkipReasons[static_cast<std::size_t>(reason)],
                                   absl::StrJoin(names.begin(), names.begin() + named, ", "));
    if (names.size() > kNamedEntries) text += fmt::format(" and {} more", names.size() - kNamedEntries);
    const bool harmless =
        reason == Skip::hidden || reason == Skip::repeated || (reason == Skip::empty && !holds_profiles);
    harmless ? diagnostics.warn(0, text) : diagnostics.damage(0, text);
  }
}

}  // namespace spent::formats
