#pragma once

#include <memory>

#include "formats/format.h"
#include "jobs/ledger.h"

namespace spent::formats::accounting {

/// The ledger that all the logs of one command share.
inline jobs::Ledger& ledger_of(Reading& reading) {
  auto& ledger = reading.contents.jobs;
  if (!ledger)
    ledger =
        std::make_shared<jobs::Ledger>(jobs::Calendar(reading.options.time_zone),
                                       reading.options.site ? reading.options.site() : jobs::Site(),
                                       reading.options.needs.only_names, reading.options.needs.only_counts);
  return *ledger;
}

inline void reject_line(Reading& reading, std::uint64_t line, std::string problem) {
  ++ledger_of(reading).rejected;
  reading.diagnostics.damage(line, std::move(problem));
}

/// A cut inside a line's last value cannot be seen, so a missing line end is all there is to go by.
inline void warn_of_missing_newline(Reading& reading, std::uint64_t line) {
  reading.diagnostics.warn(line, "the last line has no line end, so the file may be truncated");
}

}  // namespace spent::formats::accounting
