#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/accounting/quantities.h"
#include "jobs/job.h"

/// The values in sacct's columns, as it writes them and as a spreadsheet writes them back.
namespace spent::formats::accounting {

/// `16`, or `16K` for 16384.
inline Amount parse_slurm_amount(std::string_view text, std::uint64_t bare_unit = 1) {
  if (text.empty()) return std::nullopt;
  if (text.size() == 1 && is_digit(text.front()))
    return static_cast<std::uint64_t>(text.front() - '0') * bare_unit;
  const auto amount = take_scaled(text, bare_unit);
  return text.empty() ? amount : std::nullopt;
}

/// The values in a list such as `billing=4,cpu=4,mem=10G`, each empty if it is not there.
struct Tres {
  explicit Tres(std::string_view list);

  /// `gres/gpu`, or else the sum of the typed entries, which only repeat it.
  std::uint64_t gpus() const {
    return gpu.empty() ? typed_gpus : parse_slurm_amount(gpu).value_or(typed_gpus);
  }

  std::string_view billing, cpu, mem, node, energy, gpu, gpu_percent, gpu_mem;
  std::string_view gpu_type;  ///< Empty if there are several.
  std::uint64_t typed_gpus = 0;
};

/// From `gpu:2` or `gpu:a100:2,mic:1`, which up to Slurm 20.02 are for each of `nodes` if they are a request.
Amount gres_gpus(std::string_view list, std::uint64_t nodes);

inline jobs::OptionalNumber<double> parse_slurm_duration(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const bool is_clock = text.size() > 3 && text[text.size() - 3] == ':';
  // A bare fraction is a spreadsheet's part of a day, not of a second.
  return is_clock || contains(text, ":") || parse_integer(text) ? parse_duration(text) : std::nullopt;
}

struct SlurmExit {
  jobs::OptionalNumber<std::int32_t> code;
  jobs::OptionalNumber<std::uint8_t> signal;
};
/// From `code:signal`.
SlurmExit parse_exit(std::string_view text);

/// The job's total, from `10G`, or `4000Mc` for each core or `64Gn` for each node.
Amount parse_req_mem(std::string_view text, Amount cores, Amount nodes);

struct SlurmState {
  bool finished = true;
  jobs::Outcome outcome = jobs::Outcome::unknown;
};
/// Also `CANCELLED by 1002`, and `OUT_OF_ME+` as fixed width cuts it.
std::optional<SlurmState> parse_state(std::string_view text);

/// Whether this is one of sacct's ways of saying that something has not happened.
constexpr bool is_unset(std::string_view text) {
  return text.empty() || text == "Unknown" || text == "None" || text == "N/A";
}

}  // namespace spent::formats::accounting
