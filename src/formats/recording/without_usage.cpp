#include "formats/recording/without_usage.h"

#include <algorithm>

#include "base/text.h"
#include "formats/recording/heap.h"
#include "profile/merge.h"

namespace spent::formats::recording {
namespace {

/// The profiles, each with its file's name.
using NamedParts = std::vector<std::pair<std::string, Contents>>;

/// Each of several files is a process or a worker. Those with the same metrics are the tracks of one run.
void add_as_tracks(const NamedParts& named, Contents& contents) {
  std::vector<std::vector<profile::Part>> runs;
  for (const auto& [file, part] : named) {
    const std::string stem = to_utf8(std::filesystem::path(file).stem().native());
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
    contents.add_run() = merged(parts, needs_name ? parts.front().profile->metric_names() : "");
  }
  prefer_first_with_cost(*contents.runs);
}

}  // namespace

void add_runs_without_usage(const Manifest& manifest, Files& files) {
  Contents& contents = files.contents;
  NamedParts parts;
  for (const std::string& name : manifest.profiles) {
    if (std::optional<Contents> part = files.profile(name)) parts.emplace_back(name, std::move(*part));
  }
  if (!parts.empty()) {
    contents.format = parts.front().second.format;
    if (manifest.profiles.size() == 1) {
      contents.runs = parts.front().second.runs;
    } else {
      add_as_tracks(parts, contents);
    }
  }
  if (std::optional<Contents> heap = manifest.heap.empty() ? std::nullopt : files.profile(manifest.heap)) {
    if (contents.runs) {
      add_heap(contents.runs->profiles.front(), heap->runs->profiles.front());
    } else {
      contents.format = heap->format;
      contents.runs = heap->runs;
    }
  }
  if (contents.runs) return;
  const std::vector<Warning> causes = files.diagnostics.warnings();
  files.diagnostics.fail(
      0, "the recording is empty: " +
             (causes.empty() ? "the command ended before its profiler wrote anything" : causes.front().text));
}

}  // namespace spent::formats::recording
