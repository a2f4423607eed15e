#include "formats/recording/files.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/load.h"
#include "formats/recording/manifest.h"
#include "profile/profile.h"

namespace spent::formats::recording {

namespace fs = std::filesystem;

Files::Files(const fs::path& folder, ReadOptions options)
    : diagnostics(folder, options.strict),
      contents{.name = folder, .paths = {folder}},
      folder_(folder),
      real_folder_(fs::canonical(folder)),
      options_(std::move(options)) {
  options_.needs = {};  // Its parts are added up by their stacks.
  options_.format.clear();
  options_.progress = progress.of_files();
}

std::optional<fs::path> Files::file_under(const fs::path& real_root, const std::string& name) const {
  std::error_code error;
  fs::path real = fs::canonical(real_folder_ / name, error);
  if (error || !fs::is_regular_file(real, error) || !lies_openly_under(real, real_root)) return std::nullopt;
  return real;
}

std::optional<Input> Files::open(const std::string& name) {
  const std::optional<fs::path> real = file_under(real_folder_, name);
  if (!real || !read_.insert(*real).second) {
    diagnostics.damage(0, fmt::format("skipped {}, which {}", excerpt(name),
                                      real ? "is listed twice" : "is no file inside the recording"));
    return std::nullopt;
  }
  contents.paths.push_back(folder_ / name);
  return Input::open(folder_ / name, options_.progress);
}

std::optional<Contents> Files::profile(const std::string& name) {
  std::optional<Input> input = open(name);
  if (!input) return std::nullopt;
  if (input->peek(1).empty()) {
    diagnostics.damage(0, excerpt(name) + " is empty, as when the command is killed");
    return std::nullopt;
  }
  Contents part = load(*input, options_);
  if (!part.runs || part.runs->profiles.empty()) diagnostics.fail(0, excerpt(name) + " is not a profile");
  std::ranges::move(part.warnings, std::back_inserter(contents.warnings));
  return part;
}

Journal Files::journal(const std::string& name) {
  // It is first written after a second.
  if (std::error_code ignored; !fs::exists(fs::symlink_status(real_folder_ / name, ignored))) return {};
  std::optional<Input> input = open(name);
  if (!input) return {};
  Diagnostics of_file(input->name(), options_.strict);
  Journal journal = read_journal(*input, of_file);
  std::ranges::copy(of_file.warnings(), std::back_inserter(contents.warnings));
  return journal;
}

void Files::add_source(const std::string& name, const std::string& copy) {
  if (contents.saved_sources.contains(name)) return;
  if (const std::optional<fs::path> real = file_under(real_folder_ / kSourcesFolder, copy)) {
    contents.saved_sources[name] = *real;
  } else {
    diagnostics.damage(0, fmt::format("skipped the source {}, which is no file inside the recording's {}/",
                                      excerpt(copy), kSourcesFolder));
  }
}

Contents Files::finish() {
  std::ranges::copy(diagnostics.warnings(), std::back_inserter(contents.warnings));
  return std::move(contents);
}

}  // namespace spent::formats::recording
