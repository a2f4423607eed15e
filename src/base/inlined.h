#pragma once

namespace spent {

/// Runs `work` with every call in it inlined, so that the small values of a parser's many steps stay in
/// registers. It makes the code large: use it for a hot loop, and only with a measurement.
template <class Work>
[[gnu::flatten]] auto with_calls_inlined(Work work) {
  return work();
}

}  // namespace spent
