#pragma once

#include "profile/diff/sides.h"

namespace spent::profile::diff {

/// The order in which the runs were made, as far as their times show it. Runs that were made in turn are
/// sorted by time, so that the runs of a pair have the same index.
Sequence put_in_sequence(Repeats& repeats);

}  // namespace spent::profile::diff
