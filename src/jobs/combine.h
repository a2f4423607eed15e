#pragma once

#include "jobs/ledger.h"

/// Makes one record of two. The result is the same whichever comes first.
namespace spent::jobs {

/// Two records of the same run. A record that is cut, early or short of columns only ever says less, so each
/// figure is the larger of the two and each name the fuller.
void combine(Job& run, const Job& other, const Ledger& ledger);
void combine(Step& step, const Step& other, const Ledger& ledger);

/// Two pieces of a run that `sacct -T` cut at the edges of its periods. Each has all the CPU time.
void join_pieces(Job& run, const Job& later, const Ledger& ledger);
/// A Slurm run up to a change of size, and its record from there on. Each has its own steps' CPU time.
void join_resized(Job& run, const Job& later, const Ledger& ledger);

/// Without a recorded end, its start and elapsed time. It must have a start.
inline Instant end_of(const Job& job) {
  return job.end ? Instant{*job.end} : Instant{*job.start} + job.wall_seconds;
}

}  // namespace spent::jobs
