#include "base/source_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"

namespace spent {
namespace {

namespace fs = std::filesystem;

/// A copy or a checkout writes a profile and its sources in any order, within about this time.
constexpr std::chrono::seconds kCopyingTime(2);

std::optional<SourceFile> read_source(const fs::path& path, SourceMiss& miss) {
  const auto missed = [&](SourceMiss why) {
    miss = why;
    return std::nullopt;
  };
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);  // Fails for all but regular files.
  if (error) return std::nullopt;
  if (size > limits::kSourceFileBytes) return missed(SourceMiss::too_large);
  std::ifstream stream(path, std::ios::binary);
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) return missed(SourceMiss::unreadable);
  if (bytes.find('\0') != std::string::npos) return missed(SourceMiss::not_text);  // A program or a library.
  return SourceFile{path, std::move(bytes)};
}

/// Names such as "<expr>" and URLs stand for no file.
bool may_be_path(std::string_view name) {
  constexpr std::size_t kLongestPath = 4096;
  return !name.empty() && name.size() <= kLongestPath && !name.starts_with('<') &&
         !name.starts_with("node:") && !contains(name, "://") && name.find('\0') == std::string_view::npos;
}

/// In a URL, "%20" is a space.
std::string without_percent_escapes(std::string_view url) {
  std::string path;
  while (!url.empty()) {
    const auto byte =
        url.size() >= 3 && url[0] == '%' ? parse_integer<unsigned char>(url.substr(1, 2), 16) : std::nullopt;
    path += byte ? static_cast<char>(*byte) : url.front();
    url.remove_prefix(byte ? 3 : 1);
  }
  return path;
}

}  // namespace

std::string explain(SourceMiss miss, std::string_view name) {
  switch (miss) {
    case SourceMiss::not_found:
      return with_remedy("Source not found", Remedy::name_source_folder);
    case SourceMiss::no_file:
      return name == "<expr>" ? with_remedy("The profile does not hold this code", Remedy::name_expr_file)
                              : "This code was not read from a file here";
    case SourceMiss::too_large:
      return "The source is too large to show: the limit is " +
             format_quantity(limits::kSourceFileBytes, unit::kBytes);
    case SourceMiss::not_text:
      return "The source is not shown, since it is no text in UTF-8 or a similar encoding";
    case SourceMiss::unreadable:
      return "The source is there, but could not be read";
  }
  return "";
}

bool lies_openly_under(const fs::path& real, const fs::path& root) {
  const fs::path relative = real.lexically_relative(root);
  return !relative.empty() &&  // ".." starts with a dot too.
         std::none_of(relative.begin(), relative.end(),
                      [](const fs::path& part) { return part.native().starts_with('.'); });
}

void SourceFinder::add_root(const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::canonical(folder, error);
  if (error || !fs::is_directory(real, error)) {
    fail_on(folder.native(), with_remedy("not a folder", Remedy::name_source_folder));
  }
  roots_.push_back(real);
}

void SourceFinder::add_implied_root(const fs::path& folder) {
  std::error_code error;
  const fs::path real = fs::canonical(folder.empty() ? "." : folder, error);
  if (!error && real != real.root_path()) roots_.push_back(real);
}

void SourceFinder::supply(std::string name, fs::path file) { supplied_[std::move(name)] = std::move(file); }

void SourceFinder::add_profile(const fs::path& file) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(file, error);
  if (!error) profiled_ = std::min(profiled_.value_or(written), written);
}

std::optional<SourceFile> SourceFinder::find(std::string_view name, std::vector<Warning>& warnings,
                                             SourceMiss* miss) const {
  SourceMiss why = SourceMiss::not_found;
  std::optional<SourceFile> found = search(name, why);
  if (miss != nullptr) *miss = why;
  if (found && found->guessed) {
    warnings.push_back({fmt::format("took {} for {}, although only the base name agrees",
                                    found->path.filename().native(), name)});
  }
  if (found && found->changed)
    warnings.push_back({fmt::format("{} is newer than the profile, so its lines may have moved", name)});
  return found;
}

std::optional<SourceFile> SourceFinder::search(std::string_view name, SourceMiss& miss) const {
  if (const auto supplied = supplied_.find(name); supplied != supplied_.end())
    return read_source(supplied->second, miss);
  const std::string decoded =
      take_prefix(name, "file://") ? without_percent_escapes(name) : std::string(name);
  name = decoded;
  if (!may_be_path(name)) {
    miss = SourceMiss::no_file;
    return std::nullopt;
  }
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  path = fs::path(path).lexically_normal();

  for (std::string_view suffix = path; !suffix.empty(); take_until(suffix, '/')) {
    for (const fs::path& root : roots_) {
      std::error_code error;
      const fs::path real = fs::canonical(root / suffix, error);
      const auto holds_it = [&](const fs::path& folder) { return lies_openly_under(real, folder); };
      if (error || std::ranges::none_of(roots_, holds_it)) continue;
      std::optional<SourceFile> found = read_source(real, miss);
      if (!found) continue;
      found->guessed = suffix != path && suffix == base_name(path);
      const fs::file_time_type written = fs::last_write_time(real, error);
      found->changed = !error && profiled_ && written > *profiled_ + kCopyingTime;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace spent
