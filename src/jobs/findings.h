#pragma once

#include <spent/diagnostics.h>

#include <string>
#include <vector>

#include "jobs/series.h"

namespace spent::jobs {

constexpr std::size_t kMostFindings = 5;
/// A series that held less than this share of the selection's core-hours gets no finding.
constexpr double kLeastFindingShare = 0.005;
/// Nor does one that held fewer core-seconds: it is not worth a mail to its owner.
constexpr double kLeastFindingSeconds = kSecondsPerHour;

struct SeriesFinding {
  Finding finding;
  double at_stake = 0;  ///< Core-seconds, for ranking.
  double weight = 0;    ///< The core-seconds that kLeastFindingShare is held to.
};
/// What every rule has to say of one series, before findings() takes the worst.
std::vector<SeriesFinding> findings_of(const Ledger& ledger, const Series& series,
                                       double least_seconds = kLeastFindingSeconds);

/// Those about running jobs, then up to five more, the costliest first; none for a healthy cluster.
/// docs/jobs.md has the rules. A finding's `name` is the name of its jobs.
std::vector<Finding> findings(const Selection& selection, double least_seconds = kLeastFindingSeconds);

/// "ann's model", with what is known of the two.
std::string series_title(const Ledger& ledger, const Job& job);

}  // namespace spent::jobs
