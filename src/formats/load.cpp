#include "formats/load.h"

#include <algorithm>

#include "base/threads.h"
#include "formats/detect.h"
#include "formats/folder.h"
#include "formats/recording/recording.h"
#include "jobs/ledger.h"
#include "profile/profile.h"

namespace spent::formats {
namespace {

namespace fs = std::filesystem;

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
    if (const std::string_view fault = input.fault_at_end(); !fault.empty())
      diagnostics.damage(0, std::string(fault));
    if (contents.runs) finish_runs(*contents.runs, diagnostics);
    std::ranges::copy(diagnostics.warnings(), std::back_inserter(contents.warnings));
    return contents;
  }

  std::vector<Contents> finish() {
    for (Contents& contents : loaded_) {
      if (!contents.jobs) continue;
      for (std::string& text : contents.jobs->finish(options_.threads))
        contents.warnings.push_back({std::move(text)});
    }
    return std::move(loaded_);
  }

 private:
  Contents& target_for(const Format& format, const std::string& name) {
    if (format.model == Model::jobs) {
      if (logs_) return loaded_[*logs_];
      logs_ = loaded_.size();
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
  void add_folder(const std::string& name) {
    if (auto recording = load_recording(name, options_)) return loaded_.push_back(std::move(*recording));
    Folder folder(name);
    Contents* last = nullptr;
    bool holds_profiles = false;
    for (const std::string& path : folder.inputs()) {
      if (std::error_code ignored; fs::is_directory(path, ignored)) {
        add_folder(path);
        last = &loaded_.back();
      } else if (Input input = Input::open(path, options_.progress);
                 const Format* format = format_or_skip(input, folder)) {
        last = &add(input, *format, format->model == Model::jobs ? name : path);
        last->paths.push_back(path);
      }
      holds_profiles |= last != nullptr && last->runs != nullptr;
    }
    Diagnostics diagnostics(name, options_.strict);
    folder.report(diagnostics, holds_profiles);
    if (last == nullptr) {
      std::string text = "the folder holds no file of a known format";
      for (const Warning& skipped : diagnostics.warnings()) text += "; " + skipped.text;
      diagnostics.fail(0, text);
    }
    std::ranges::copy(diagnostics.warnings(), std::back_inserter(last->warnings));
  }

  const Format* format_or_skip(Input& input, Folder& folder) const {
    const bool empty = input.peek(kHeadBytes).empty();
    try {
      if (!empty) return &detect(input, options_.format);
    } catch (const UsageError&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is named below, among others of its kind.
    }
    folder.skip(input.name(), input.cut_short() ? Skip::cut_short
                              : empty           ? Skip::empty
                                                : Skip::unknown_format);
    return nullptr;
  }

  ReadOptions options_;
  std::vector<Contents> loaded_;
  std::optional<std::size_t> logs_;  ///< The index of the Contents that all accounting logs share.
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
