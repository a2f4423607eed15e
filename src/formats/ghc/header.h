#pragma once

#include <optional>
#include <string>

#include "profile/profile.h"

namespace spent::formats::ghc {

/// What the text and the JSON report both say of a run.
struct Header {
  std::string date;
  std::string command;
  std::optional<double> seconds;
  std::optional<double> ticks;
  std::optional<double> interval;  ///< Microseconds.
  std::optional<double> processors;
  std::optional<double> bytes;

  Value::Object info() const;
};

/// The first metrics of every profile: counts, or the percentages that stand in for them.
enum MetricIndex : std::uint8_t { kEntries, kTime, kAlloc };

void add_exact_metrics(profile::Profile& profile);
/// Adds "time", and makes allocation the default of a run that was too short for one tick.
void finish_exact_metrics(profile::Profile& profile, const Header& header);
/// Says how the rows' sums differ from the header's totals; empty if they agree.
std::string mismatch(const profile::Profile& profile, const Header& header);

}  // namespace spent::formats::ghc
