#pragma once

#include "jobs/ledger.h"

/// Figures that a node reports, and that only the other jobs on it can vouch for.
namespace spent::jobs {

/// A card that Slurm cannot read shows a peak of zero. That stays only where another job shows more on the
/// same kind of card or, if the kind is not named, on the same nodes.
void forget_silent_gpus(Blocks<Job>& jobs, const Ledger& ledger);

/// Slurm gives each job the energy of its whole nodes. That stays only where it had them to itself.
void forget_shared_energy(Blocks<Job>& jobs, const Ledger& ledger);

}  // namespace spent::jobs
