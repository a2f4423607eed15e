#include "formats/recording/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/scan.h"
#include "base/text.h"
#include "formats/load.h"
#include "formats/recording/manifest.h"
#include "profile/merge.h"
#include "profile/symbol_map.h"

namespace spent::formats {
namespace recording {
namespace {

namespace fs = std::filesystem;

using NumberedStacks = absl::flat_hash_map<std::int64_t, profile::FrameId>;

NumberedStacks numbered_stacks(const profile::Profile& profile) {
  NumberedStacks stacks;
  for (profile::NodeId node(1); node < profile.node_numbers.size(); node = profile::NodeId(node + 1)) {
    stacks.emplace(profile.node_numbers[node], profile.tree.frame(node));
  }
  return stacks;
}

/// A band such as "(303)go/main" names no source, but stack 303 of the same run does. Invalid if there is
/// no such stack.
profile::FrameId add_band_with_source(profile::Symbols& symbols, const NumberedStacks& stacks,
                                      profile::Function band) {
  std::string_view name = band.name;
  const auto number = take_prefix(name, "(") ? take_integer(name) : std::nullopt;
  const auto stack = number ? stacks.find(static_cast<std::int64_t>(*number)) : stacks.end();
  if (stack == stacks.end()) return {};
  const profile::RangeId range = symbols[stack->second].range;
  if (!range.valid()) return {};
  band.file = symbols[range].file;
  band.line = symbols[range].line;
  return symbols.add_frame({symbols.add_function(band), range});
}

/// Puts a heap profile's bands beside the stacks, so that one run has the metrics of both.
void add_heap(profile::Profile& profile, const profile::Profile& heap) {
  const NumberedStacks stacks = numbered_stacks(profile);
  profile::SymbolMap translate(heap.symbols, profile.symbols);
  std::vector<profile::NodeId> nodes{profile::kRoot};
  for (profile::NodeId node(1); node < heap.tree.size(); node = profile::NodeId(node + 1)) {
    const profile::FrameId frame = heap.tree.frame(node);
    const profile::FunctionId band = heap.symbols[frame].function;
    const profile::FrameId sourced =
        band.valid() ? add_band_with_source(profile.symbols, stacks, heap.symbols[band]) : profile::FrameId();
    nodes.push_back(
        profile.tree.append(nodes[heap.tree.parent(node)], sourced.valid() ? sourced : translate(frame)));
  }
  profile.censuses = heap.censuses;
  for (profile::NodeId& band : profile.censuses.bands) band = nodes[band];
  for (const profile::Metric& metric : heap.metrics) {
    if (metric.adding == profile::Adding::peak && profile.find_metric(metric.name) == nullptr)
      profile.metrics.push_back(metric);
  }
  profile.finish();
}

class Reader {
 public:
  Reader(const fs::path& folder, ReadOptions options)
      : folder_(folder),
        real_folder_(fs::canonical(folder)),
        options_(std::move(options)),
        diagnostics_(folder, options_.strict),
        contents_{.name = folder, .paths = {folder}} {
    options_.needs = {};  // Its parts are added up by their stacks.
  }

  Contents read(const Manifest& manifest) {
    for (const std::string& name : manifest.profiles) {
      if (std::optional<Contents> part = read_part(name)) parts_.emplace_back(name, std::move(*part));
    }
    add_runs(manifest.profiles.size() > 1);
    if (std::optional<Contents> heap = manifest.heap.empty() ? std::nullopt : read_part(manifest.heap)) {
      if (contents_.runs) {
        add_heap(contents_.runs->profiles.front(), heap->runs->profiles.front());
      } else {
        contents_.format = heap->format;
        contents_.runs = heap->runs;
      }
    }
    if (!contents_.runs) {
      const std::vector<Warning> causes = diagnostics_.warnings();
      diagnostics_.fail(0, "the recording is empty: " +
                               (causes.empty() ? "the command ended before its profiler wrote anything"
                                               : causes.front().text));
    }
    for (const auto& [name, copy] : manifest.sources) add_source(name, copy);
    contents_.recording = manifest.run;
    warn_of_early_end(manifest.run);
    std::ranges::copy(diagnostics_.warnings(), std::back_inserter(contents_.warnings));
    return std::move(contents_);
  }

 private:
  /// A recording may come from anyone, so it can name only its own regular files, wherever links lead.
  std::optional<fs::path> file_under(const fs::path& real_root, const std::string& name) const {
    std::error_code error;
    fs::path real = fs::canonical(real_folder_ / name, error);
    if (error || !fs::is_regular_file(real, error) || !lies_openly_under(real, real_root))
      return std::nullopt;
    return real;
  }

  std::optional<Contents> read_part(const std::string& name) {
    const std::optional<fs::path> real = file_under(real_folder_, name);
    if (!real || !parts_read_.insert(*real).second) {
      diagnostics_.damage(0, fmt::format("skipped the profile {}, which {}", excerpt(name),
                                         real ? "is listed twice" : "is no file inside the recording"));
      return std::nullopt;
    }
    contents_.paths.push_back(folder_ / name);
    Input input = Input::open(folder_ / name, options_.progress);
    if (input.peek(1).empty()) {
      diagnostics_.damage(0, excerpt(name) + " is empty, as when the command is killed");
      return std::nullopt;
    }
    Contents part = load(input, options_);
    if (!part.runs || part.runs->profiles.empty()) diagnostics_.fail(0, excerpt(name) + " is not a profile");
    std::ranges::move(part.warnings, std::back_inserter(contents_.warnings));
    return part;
  }

  /// Each of several files is a process or a worker. Those with the same metrics are the tracks of one run.
  void add_runs(bool several) {
    if (parts_.empty()) return;
    contents_.format = parts_.front().second.format;
    if (!several) {
      contents_.runs = parts_.front().second.runs;
      return;
    }
    std::vector<std::vector<profile::Part>> runs;
    for (const auto& [file, part] : parts_) {
      const std::string stem = to_utf8(fs::path(file).stem().native());
      for (const profile::Profile& run : part.runs->profiles) {
        auto alike = std::ranges::find_if(
            runs, [&](const auto& parts) { return same_metrics(*parts.front().profile, run); });
        if (alike == runs.end()) alike = runs.emplace(alike);
        alike->push_back({&run, {.name = stem, .group = run.name.empty() ? stem : run.name}});
      }
    }
    for (std::vector<profile::Part>& parts : runs) {
      start_on_one_clock(parts);
      const bool needs_name = runs.size() > 1 && parts.size() > 1;
      contents_.add_run() = merged(parts, needs_name ? parts.front().profile->metric_names() : "");
    }
    prefer_first_with_cost(*contents_.runs);
  }

  void add_source(const std::string& name, const std::string& copy) {
    if (const std::optional<fs::path> real = file_under(real_folder_ / kSourcesFolder, copy)) {
      contents_.saved_sources[name] = *real;
    } else {
      diagnostics_.damage(0, fmt::format("skipped the source {}, which is no file inside the recording's {}/",
                                         excerpt(copy), kSourcesFolder));
    }
  }

  void warn_of_early_end(const Value::Object& run) {
    const double* signal = member(run, "signal").number();
    const double* status = member(run, "exit_status").number();
    if (signal != nullptr) {
      diagnostics_.warn(0, fmt::format("the recorded command was killed by signal {}", *signal));
    } else if (status == nullptr) {
      diagnostics_.warn(0,
                        "the recording is unfinished: the command still runs, or spent was killed with it");
    } else if (*status != 0) {
      diagnostics_.warn(0, fmt::format("the recorded command failed with exit status {}", *status));
    }
  }

  fs::path folder_;
  fs::path real_folder_;
  ReadOptions options_;
  Diagnostics diagnostics_;
  Contents contents_;
  std::set<fs::path> parts_read_;
  std::vector<std::pair<std::string, Contents>> parts_;  ///< The profiles, each with its file's name.
};

}  // namespace
}  // namespace recording

std::optional<Contents> load_recording(const std::filesystem::path& folder, const ReadOptions& options) {
  const std::optional<recording::Manifest> manifest = recording::read_manifest(folder);
  if (!manifest) return std::nullopt;
  return recording::Reader(folder, options).read(*manifest);
}

}  // namespace spent::formats
