#pragma once

#include <fmt/core.h>

#include <string>

#include "jobs/usage.h"
#include "support/support.h"

namespace spent::jobs {

constexpr double kMiB = 1 << 20;
constexpr double kGiB = 1 << 30;
/// 2026-03-01T00:00:00Z.
constexpr Instant kMarch = 1772323200;

/// A Torque E record of a run of an hour on one core, unless `first` says otherwise: the first key wins.
inline std::string end_record(std::string_view id, std::string_view first = "") {
  return fmt::format(
      "03/01/2026 01:00:00;E;{};{} user=ann jobname=sim queue=batch ctime={} start={} owner=ann@login "
      "exec_host=n1/0 end={} Exit_status=0\n",
      id, first, kMarch - 60, kMarch, kMarch + 3600);
}

inline formats::Contents read_log(std::string_view text) {
  return test::load_text(text, {.time_zone = "UTC"});
}
inline formats::Contents read_sample(const std::string& name) {
  return read_log(test::read_file("accounting/" + name));
}

inline Usage usage_of(const formats::Contents& contents) { return total_usage(Selection(*contents.jobs)); }

/// Its last run.
inline Job job_in(const formats::Contents& contents, const std::string& id) {
  const Selection selection(*contents.jobs, {.ids = {id}});
  if (selection.jobs().empty()) throw Error("no job " + id);
  return *selection.jobs().back();
}

}  // namespace spent::jobs
