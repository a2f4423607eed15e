#pragma once

#include <cstdint>
#include <vector>

#include "profile/sums.h"

namespace spent::profile {

/// The cost that flows through a call, counted once for each stack.
struct Call {
  FunctionId function;  ///< The other end.
  double value = 0;
  double self = 0;  ///< The part of it spent in the callee itself.
};

struct Calls {
  std::vector<Call> callers;  ///< Largest first.
  std::vector<Call> callees;
  bool estimated = false;
};

Calls calls_of(const Sums& sums, const Metric& metric, FunctionId function);

/// A line that a function is called from, directly or through code that has no lines.
struct CallSite {
  FileId file;
  std::uint32_t line = 0;
  double value = 0;  ///< The cost through it, counted once for each stack.
};

/// Largest first. Empty where the file states its calls but no stacks.
std::vector<CallSite> call_sites_of(const Sums& sums, const Metric& metric, FunctionId function);

/// The function that a user means by "name", "Module.name" or a part of just one name.
/// Throws Error, with the choices, if there is none or there are several.
FunctionId find_function(const Profile& profile, std::string_view text);

}  // namespace spent::profile
