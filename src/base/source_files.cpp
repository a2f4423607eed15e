#include "base/source_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent {
namespace {

namespace fs = std::filesystem;

std::optional<SourceFile> read_source(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);  // Fails for all but regular files.
  if (error || size > limits::kSourceFileBytes) return std::nullopt;
  std::ifstream stream(path, std::ios::binary);
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) return std::nullopt;
  if (bytes.find('\0') != std::string::npos) return std::nullopt;  // A program or a library, not its source.
  return SourceFile{path, std::move(bytes)};
}

/// Names such as "<expr>" and URLs stand for no file.
bool may_be_path(std::string_view name) {
  constexpr std::size_t kLongestPath = 4096;
  return !name.empty() && name.size() <= kLongestPath && !name.starts_with('<') && !contains(name, "://") &&
         name.find('\0') == std::string_view::npos;
}

}  // namespace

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

std::optional<SourceFile> SourceFinder::find(std::string_view name, std::vector<Warning>& warnings) const {
  if (const auto supplied = supplied_.find(name); supplied != supplied_.end()) {
    return read_source(supplied->second);
  }
  take_prefix(name, "file://");
  if (!may_be_path(name)) return std::nullopt;
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  path = fs::path(path).lexically_normal();

  for (std::string_view suffix = path; !suffix.empty(); take_until(suffix, '/')) {
    for (const fs::path& root : roots_) {
      std::error_code error;
      const fs::path real = fs::canonical(root / suffix, error);
      const auto holds_it = [&](const fs::path& folder) { return lies_openly_under(real, folder); };
      if (error || std::ranges::none_of(roots_, holds_it)) continue;
      std::optional<SourceFile> found = read_source(real);
      if (!found) continue;
      if (suffix != path && suffix == base_name(path)) {
        warnings.push_back({fmt::format("took {} for {}, although only the base name agrees",
                                        real.filename().native(), name)});
      }
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace spent
