#pragma once

#include <optional>
#include <string_view>

namespace spent::formats {

/// `factor` times one of the units of base/units.h.
struct ScaledUnit {
  std::string_view name;
  double factor = 1;
};

/// A unit of time or memory as producers spell it: "ms", "Seconds", "kB", "10ns". Like pprof, it ignores case
/// and takes a kilobyte for 1,024 bytes.
std::optional<ScaledUnit> unit_spelt(std::string_view text);

}  // namespace spent::formats
