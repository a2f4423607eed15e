#pragma once

#include "base/value.h"
#include "profile/profile.h"
#include "views/terminal.h"

namespace spent::views {

/// A summary's "held", in seconds; null unless the profile is a whole recording.
Value held_value(const profile::Profile& profile);

/// The bar of where the held time went, and what the idle time is due to.
void print_held(Output& out, const Terminal& terminal, const profile::Profile& profile);
/// The run on other numbers of cores, if it has more than one or could use more.
void print_estimates(Output& out, const Terminal& terminal, const profile::Profile& profile);
/// How much of a recording's CPU time its profilers saw, and which programs used the rest.
std::string coverage_note(const Value::Object& recording);

}  // namespace spent::views
