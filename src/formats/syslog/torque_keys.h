#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/json_lines.h"

/// The keys of an accounting record that hnormalise knows, in the order in which it writes them.
namespace spent::formats::syslog {

enum class ValueType : std::uint8_t { text, integer, size, duration, nodes, requestor, hosts };

struct TorqueKey {
  std::string_view logged;
  JsonKey written;
  ValueType type = ValueType::text;
};

constexpr std::string_view kRequestPrefix = "Resource_List.";
constexpr std::string_view kUsagePrefix = "resources_used.";

inline constexpr auto kTorqueKeys = std::to_array<TorqueKey>({
    {"requestor", "requestor", ValueType::requestor},
    {"user", "user"},
    {"group", "group"},
    {"account", "account"},
    {"jobname", "jobname"},
    {"queue", "queue"},
    {"start_count", "startCount", ValueType::integer},
    {"owner", "owner"},
    {"session", "session", ValueType::integer},
    {"ctime", "ctime", ValueType::integer},
    {"qtime", "qtime", ValueType::integer},
    {"etime", "etime", ValueType::integer},
    {"start", "startTime", ValueType::integer},
    {"end", "endTime", ValueType::integer},
    {"exec_host", "execHost", ValueType::hosts},
    {"Resource_List.mem", "mem", ValueType::size},
    {"Resource_List.advres", "advres"},
    {"Resource_List.naccesspolicy", "naccesspolicy"},
    {"Resource_List.ncpus", "ncpus", ValueType::integer},
    {"Resource_List.cput", "cputime", ValueType::duration},
    {"Resource_List.prologue", "prologue"},
    {"Resource_List.epilogue", "epilogue"},
    {"Resource_List.neednodes", "neednodes", ValueType::nodes},
    {"Resource_List.nice", "nice", ValueType::integer},
    {"Resource_List.nodect", "nodeCount", ValueType::integer},
    {"Resource_List.nodes", "nodes", ValueType::nodes},
    {"Resource_List.select", "select"},
    {"Resource_List.qos", "qos"},
    {"Resource_List.other", "other"},
    {"Resource_List.feature", "feature"},
    {"Resource_List.host", "host"},
    {"Resource_List.procs", "procs"},
    {"Resource_List.nodeset", "nodeset"},
    {"Resource_List.tpn", "tpn"},
    {"Resource_List.pmem", "pmem", ValueType::size},
    {"Resource_List.vmem", "vmem", ValueType::size},
    {"Resource_List.pvmem", "pvmem", ValueType::size},
    {"Resource_List.mppmem", "mppmem", ValueType::size},
    {"Resource_List.walltime", "walltime", ValueType::duration},
    {"resources_used.cput", "cputime", ValueType::duration},
    {"resources_used.energy_used", "energy", ValueType::integer},
    {"resources_used.mem", "mem", ValueType::size},
    {"resources_used.vmem", "vmem", ValueType::size},
    {"resources_used.walltime", "walltime", ValueType::duration},
    {"total_execution_slots", "totalExecutionSlots", ValueType::integer},
    {"unique_node_count", "uniqueNodeCount", ValueType::integer},
    {"Exit_status", "exitStatus", ValueType::integer},
});

/// The places in kTorqueKeys, hashed by their logged names when the program is compiled.
class TorqueKeyIndex {
 public:
  static constexpr std::uint8_t kNone = kTorqueKeys.size();

  constexpr TorqueKeyIndex() {
    places_.fill(kNone);
    for (std::uint8_t place = 0; place < kNone; ++place) places_[bucket(kTorqueKeys[place].logged)] = place;
  }
  /// `logged` is not empty.
  constexpr std::size_t operator[](std::string_view logged) const { return places_[bucket(logged)]; }

 private:
  constexpr std::uint8_t bucket(std::string_view logged) const {
    constexpr std::uint32_t kSpread = 0x9E3779B1;  // Fibonacci hashing.
    const auto size = static_cast<std::uint32_t>(logged.size());
    const auto byte = [&](std::size_t at) -> std::uint32_t { return static_cast<unsigned char>(logged[at]); };
    const std::uint32_t sample = size | byte(0) << 8 | byte(size - 1) << 16 | byte(size * 3 / 4) << 24;
    auto at = static_cast<std::uint8_t>(sample * kSpread >> 24);
    while (places_[at] != kNone && kTorqueKeys[places_[at]].logged != logged) ++at;
    return at;
  }

  std::array<std::uint8_t, 256> places_{};
};
inline constexpr TorqueKeyIndex kTorqueKeyIndex;

/// A place in kTorqueKeys, named in code by its logged key. A misspelt one does not compile.
struct KnownKey {
  consteval KnownKey(const char* logged) : place(kTorqueKeyIndex[logged]) { (void)kTorqueKeys.at(place); }
  std::size_t place;
};

}  // namespace spent::formats::syslog
