#pragma once

#include <string>
#include <vector>

#include "formats/format.h"
#include "jobs/groups.h"
#include "jobs/selection.h"
#include "views/jobs/answer.h"

namespace spent::analysis {

/// A question to accounting logs. At most one of `list`, `advise` and `keys` or `compare` is set.
struct JobsRequest {
  jobs::Filter filter;
  std::vector<jobs::GroupKey> keys;
  bool list = false;
  bool advise = false;
  bool compare = false;
  bool is_own = false;  ///< The jobs are some user's own, from Slurm.
};

/// Cards if the request only names jobs, and the summary if it asks for nothing in particular.
views::accounting::View view_for(const JobsRequest& request);
formats::Needs needs_of(const JobsRequest& request);

/// Throws Error if a file is no accounting log.
formats::Contents load_logs(const std::vector<std::string>& paths, const formats::ReadOptions& reading);

/// "user ann or bob, since 2026-03-01 00:00"; empty if the filter keeps every job.
std::string describe_filter(const jobs::Filter& filter, const jobs::Calendar& calendar);
/// For an empty selection: says so, and how to see what there is to choose from.
std::string explain_no_match(const formats::Contents& logs, const jobs::Filter& filter);

}  // namespace spent::analysis
