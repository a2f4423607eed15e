#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/scan.h"

namespace spent::formats::accounting {

/// A Torque or PBS job id: `N`, `N[7]`, old Torque's `N-7` or the parent `N[]`, then perhaps `.server`.
struct JobId {
  std::uint64_t number = 0;
  std::optional<std::uint64_t> element;
};

/// Nothing for the id of a reservation (`R12.server`) or a licence.
inline std::optional<JobId> parse_job_id(std::string_view text) {
  const auto number = take_integer(text);
  if (!number) return std::nullopt;
  JobId id{*number};
  if (take_prefix(text, "[")) {
    id.element = take_integer(text);
    if (!take_prefix(text, "]")) return std::nullopt;
  } else if (take_prefix(text, "-")) {
    id.element = take_integer(text);
    if (!id.element) return std::nullopt;
  }
  if (!text.empty() && !take_prefix(text, ".")) return std::nullopt;
  return id;
}

}  // namespace spent::formats::accounting
