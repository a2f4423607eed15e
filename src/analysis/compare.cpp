#include "analysis/compare.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <optional>
#include <utility>

#include "analysis/inputs.h"
#include "formats/load.h"

namespace spent::analysis {
namespace {

std::optional<double> recorded_number(const formats::Contents& contents, std::string_view key) {
  const double* number = member(contents.recording, key).number();
  return number == nullptr ? std::nullopt : std::optional(*number);
}

/// A recording says when it started. Of a plain file only the time of writing is known.
std::optional<double> time_made(const formats::Contents& contents) {
  if (!contents.recording.empty()) {
    const std::string* start = member(contents.recording, "start").text();
    absl::Time time;
    if (start == nullptr || !absl::ParseTime(absl::RFC3339_full, *start, &time, nullptr)) return std::nullopt;
    return absl::ToDoubleSeconds(time - absl::UnixEpoch());
  }
  std::error_code error;
  if (contents.paths.empty() || !std::filesystem::is_regular_file(contents.paths.front(), error)) {
    return std::nullopt;
  }
  const auto written = std::filesystem::last_write_time(contents.paths.front(), error);
  if (error) return std::nullopt;
  return std::chrono::duration<double>(std::chrono::file_clock::to_sys(written).time_since_epoch()).count();
}

std::string how_it_failed(const formats::Contents& contents) {
  if (contents.recording.empty()) return "";
  if (const auto signal = recorded_number(contents, "signal")) {
    return fmt::format("was killed by signal {}", *signal);
  }
  const std::optional<double> status = recorded_number(contents, "exit_status");
  if (!status) return "did not finish";
  return *status == 0 ? "" : fmt::format("failed with exit status {}", *status);
}

profile::diff::Repeat repeat_of(const formats::Contents& contents) {
  require_model(contents, formats::Model::profile);
  profile::diff::Repeat repeat{.name = contents.name,
                               .runs = contents.runs,
                               .made_at = time_made(contents),
                               .wall_seconds = recorded_number(contents, "wall_seconds"),
                               .cpu_seconds = recorded_number(contents, "cpu_seconds"),
                               .failure = how_it_failed(contents)};
  for (const auto& [name, copy] : contents.saved_sources) repeat.saved_sources.supply(name, copy);
  return repeat;
}

}  // namespace

Compared compare_profiles(const SidePaths& paths, const formats::ReadOptions& reading,
                          const profile::diff::Request& request) {
  Compared compared;
  profile::diff::Repeats repeats;
  for (std::size_t side = 0; side < paths.size(); ++side) {
    for (const formats::Contents& contents : formats::load(paths[side], reading)) {
      repeats[side].push_back(repeat_of(contents));
      std::ranges::copy(contents.warnings, std::back_inserter(compared.warnings));
      std::ranges::copy(contents.paths, std::back_inserter(compared.files_read));
    }
  }
  compared.comparison = compare_sides(std::move(repeats), request);
  std::ranges::copy(compared.comparison.sides.warnings, std::back_inserter(compared.warnings));
  return compared;
}

}  // namespace spent::analysis
