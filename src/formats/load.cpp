#include "formats/load.h"

#include <algorithm>

#include "base/text.h"
#include "base/threads.h"
#include "formats/detect.h"
#include "formats/recording/manifest.h"
#include "formats/recording/recording.h"
#include "jobs/ledger.h"
#include "profile/profile.h"

namespace spent::formats {
namespace {

namespace fs = std::filesystem;

/// The files and recordings under a folder, in name order, without dot-files and the empty logs of idle days.
std::vector<std::string> files_under(const fs::path& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_symlink(ignored) && fs::exists(entry->path() / recording::kManifestName, ignored)) {
      entry.disable_recursion_pending();
      files.push_back(entry->path());
    } else if (entry->is_regular_file(ignored) && entry->file_size(ignored) > 0) {
      files.push_back(entry->path());
    }
  }
  if (error) fail_on(folder.native(), "cannot read the folder: " + error.message());
  std::ranges::sort(files);
  return files;
}

class Loader {
 public:
  explicit Loader(ReadOptions options) : options_(std::move(options)) {
    options_.threads = threads_for(options_.threads);
  }

  void add_path(const std::string& path) {
    if (std::error_code ignored; path != "-" && fs::is_directory(path, ignored)) return add_folder(path);
    Input input = Input::open(path, options_.progress);
    add(input, detect(input, options_.format), input.name()).paths.push_back(path);
  }

  Contents& add(Input& input, const Format& format, const std::string& name) {
    Contents& contents = target_for(format, name);
    Diagnostics diagnostics(input.name(), options_.strict);
    Reading reading{input, options_, diagnostics, contents};
    format.read(reading);
    if (input.cut_short()) diagnostics.damage(0, "the compressed data is truncated, so its end is missing");
    if (contents.runs) finish_runs(*contents.runs, diagnostics);
    std::ranges::copy(diagnostics.warnings(), std::back_inserter(contents.warnings));
    return contents;
  }

  std::vector<Contents> finish() {
    for (Contents& contents : loaded_) {
      if (!contents.jobs) continue;
      for (std::string& text : contents.jobs->finish()) contents.warnings.push_back({std::move(text)});
    }
    return std::move(loaded_);
  }

 private:
  Contents& target_for(const Format& format, const std::string& name) {
    if (format.model == Model::jobs) {
      if (shared_format_ != nullptr) return loaded_[shared_];
      shared_format_ = &format;
      shared_ = loaded_.size();
    }
    return loaded_.emplace_back(Contents{.name = name, .format = std::string(format.name)});
  }

  static void finish_runs(profile::Runs& runs, const Diagnostics& diagnostics) {
    try {
      for (profile::Profile& profile : runs.profiles) profile.finish();
    } catch (const Error& error) {
      diagnostics.fail(0, error.what());
    }
  }

  /// A stray file in a folder, such as a README, gets a warning instead of ending the command.
  void add_folder(const std::string& folder) {
    if (auto recording = load_recording(folder, options_)) return loaded_.push_back(std::move(*recording));
    Contents* last = nullptr;
    Diagnostics strays(folder, options_.strict);
    for (const std::string& path : files_under(folder)) {
      if (std::error_code ignored; fs::is_directory(path, ignored)) {
        add_folder(path);
        last = &loaded_.back();
        continue;
      }
      Input input = Input::open(path, options_.progress);
      if (input.peek(1).empty() && !input.cut_short()) continue;
      const Format* format = nullptr;
      try {
        format = &detect(input, options_.format);
      } catch (const Error&) {
        strays.damage(0, "skipped " + visible(path) + ", which is of no known format");
        continue;
      }
      last = &add(input, *format, format->model == Model::jobs ? folder : path);
      last->paths.push_back(path);
    }
    if (last == nullptr) strays.fail(0, "the folder holds no file of a known format");
    std::ranges::copy(strays.warnings(), std::back_inserter(last->warnings));
  }

  ReadOptions options_;
  std::vector<Contents> loaded_;
  const Format* shared_format_ = nullptr;
  std::size_t shared_ = 0;
};

}  // namespace

profile::Profile& Contents::add_run(std::string run_name) {
  if (!runs) runs = std::make_shared<profile::Runs>();
  profile::Profile& added = runs->profiles.emplace_back();
  added.name = std::move(run_name);
  return added;
}

Contents load(Input& input, const ReadOptions& options) {
  Loader loader(options);
  loader.add(input, detect(input, options.format), input.name());
  return std::move(loader.finish().front());
}

std::vector<Contents> load(const std::vector<std::string>& paths, const ReadOptions& options) {
  Loader loader(options);
  for (const std::string& path : paths) loader.add_path(path);
  return loader.finish();
}

SourceFinder source_finder(const Contents& contents, const std::vector<std::string>& folders) {
  SourceFinder finder;
  for (const auto& [name, copy] : contents.saved_sources) finder.supply(name, copy);
  for (const std::string& folder : folders) finder.add_root(folder);
  for (const std::string& path : contents.paths) {
    // The "folder" of /dev/stdin or of a shell's <(…) holds no sources.
    if (std::error_code ignored; fs::is_regular_file(path, ignored) && !path.starts_with("/dev/")) {
      finder.add_implied_root(fs::path(path).parent_path());
      finder.add_profile(path);
    }
  }
  finder.add_implied_root(".");
  return finder;
}

}  // namespace spent::formats
