#include "formats/interchange/roles.h"

#include "base/scan.h"
#include "base/units.h"

namespace spent::formats {

profile::Role role_of(std::string_view name, std::string_view unit, profile::Role of_other_counts) {
  using profile::Role;
  if (seconds_in(unit)) {
    if (name.starts_with("cpu")) return Role::cpu_time;
    return name.starts_with("wall") || name == "delay" ? Role::wall_time : Role::time;
  }
  if (unit == unit::kBytes) {
    if (name.starts_with("alloc")) return Role::allocation;
    return name.starts_with("inuse") || name == "space" ? Role::live_memory : Role::other;
  }
  if (name == "samples" || name == "ticks") return Role::samples;
  return contains(name, "cycles") || contains(name, "instructions") ? Role::work : of_other_counts;
}

}  // namespace spent::formats
