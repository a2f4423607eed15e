#pragma once

#include <string>

#include "base/value.h"
#include "formats/recording/task_joiner.h"

namespace spent::formats::recording {

/// What is known of the attempt as a whole, under the keys of a manifest's "run". It names no host.
Value::Object facts_of(const Attempt& attempt, const Tally& tally, double cpu);

/// A warning that says how the command ended; empty if it ended well.
std::string early_end(const Value::Object& facts);

}  // namespace spent::formats::recording
