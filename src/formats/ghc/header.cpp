#include "formats/ghc/header.h"

#include <fmt/core.h>

#include "base/units.h"

namespace spent::formats::ghc {

Value::Object Header::info() const {
  return {{"date", Value::unless_empty(date)},
          {"command", Value::unless_empty(command)},
          {"total_time", seconds},
          {"ticks", ticks},
          {"interval", interval},
          {"processors", processors},
          {"allocation", bytes}};
}

void add_exact_metrics(profile::Profile& profile) {
  profile.add_metric("entries", unit::kCount, profile::Role::count, profile::Adding::self_only);
  profile.add_metric("ticks", unit::kCount, profile::Role::samples);
  profile.add_metric("alloc", unit::kBytes, profile::Role::allocation);
}

void finish_exact_metrics(profile::Profile& profile, const Header& header) {
  profile.default_metric = kTime;
  if (header.interval) profile.add_time_metric(kTime, *header.interval);
  if (profile.metrics[kTime].total() == 0) profile.default_metric = kAlloc;
}

std::string mismatch(const profile::Profile& profile, const Header& header) {
  const double ticks = profile.metrics[kTime].total();
  const double bytes = profile.metrics[kAlloc].total();
  // Beyond 2^53 a sum of doubles is no longer exact.
  const bool bytes_agree = bytes == header.bytes.value_or(bytes) || bytes > 0x1p53;
  if (ticks == header.ticks.value_or(ticks) && bytes_agree) return "";
  return fmt::format("its rows hold {} of {} ticks and {} of {} bytes", format_count(ticks),
                     format_count(header.ticks.value_or(ticks)), format_count(bytes),
                     format_count(header.bytes.value_or(bytes)));
}

}  // namespace spent::formats::ghc
