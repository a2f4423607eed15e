#include "formats/accounting/sacct_values.h"

#include "base/byte_search.h"
#include "base/scan.h"

namespace spent::formats::accounting {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

}  // namespace

Tres::Tres(std::string_view list) {
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t end = find_byte(list, at, ',');
    std::string_view item(list.data() + at, end - at);
    at = end + 1;
    const auto takes = [&](std::string_view key, std::string_view& value) {
      if (!take_prefix(item, key)) return false;
      value = item;
      return true;
    };
    if (takes("cpu=", cpu) || takes("mem=", mem) || takes("node=", node) || takes("billing=", billing) ||
        takes("energy=", energy) || !take_prefix(item, "gres/gpu") || takes("=", gpu) ||
        takes("util=", gpu_percent) || takes("mem=", gpu_mem) || !take_prefix(item, ":"))
      continue;
    const std::string_view type = take_until(item, '=');
    gpu_type = typed_gpus == 0 ? type : "";
    typed_gpus += parse_integer<std::uint32_t>(item).value_or(0);
  }
}

[[gnu::noinline]] Amount gres_gpus(std::string_view list, std::uint64_t nodes) {
  std::uint64_t total = 0;
  while (!list.empty()) {
    std::string_view item = take_until(list, ',');
    item = take_until(item, '(');
    const std::uint64_t copies = take_prefix(item, "PER_JOB:") ? 1 : nodes;
    take_prefix(item, "PER_NODE:");
    // Where Slurm has lost the name, it prints the number that it makes of those letters.
    if (const std::string_view name = take_until(item, ':'); name != "gpu" && name != "7696487") continue;
    total += parse_integer<std::uint16_t>(item.substr(item.rfind(':') + 1)).value_or(1) * copies;
  }
  return total;
}

SlurmExit parse_exit(std::string_view text) {
  constexpr std::uint8_t kLastSignal = 64;  // An out-of-memory kill shows as 0:125.
  if (is_word(text, "0:0")) return {0};
  SlurmExit exit{take_integer<std::int32_t>(text)};
  const auto signal = take_prefix(text, ":") ? take_integer<std::uint8_t>(text) : std::nullopt;
  if (signal > 0 && signal <= kLastSignal) exit.signal = signal;
  return exit;
}

[[gnu::noinline]] Amount parse_req_mem(std::string_view text, Amount cores, Amount nodes) {
  // Some versions print the bit by which Slurm marks an amount for each core.
  constexpr std::uint64_t kPerCoreFlag = kMebibyte << 31;
  const auto amount = take_scaled(text, kMebibyte);
  if (amount.value_or(0) == 0) return std::nullopt;
  if (*amount > kPerCoreFlag) return cores ? times(*amount - kPerCoreFlag, *cores) : std::nullopt;
  if (text.empty()) return amount;
  const auto count = text == "c" ? cores : text == "n" ? nodes : std::nullopt;
  return count ? times(*amount, *count) : std::nullopt;
}

std::optional<SlurmState> parse_state(std::string_view text) {
  using jobs::Outcome;
  static constexpr std::pair<std::string_view, SlurmState> kStates[] = {
      {"COMPLETED", {true, Outcome::completed}},
      {"FAILED", {true, Outcome::failed}},
      {"CANCELLED", {true, Outcome::cancelled}},
      {"TIMEOUT", {true, Outcome::timeout}},
      {"OUT_OF_MEMORY", {true, Outcome::out_of_memory}},
      {"NODE_FAIL", {true, Outcome::node_failure}},
      {"BOOT_FAIL", {true, Outcome::node_failure}},
      {"DEADLINE", {true, Outcome::timeout}},
      {"REVOKED", {true, Outcome::cancelled}},
      {"PREEMPTED", {true, Outcome::preempted}},
      {"REQUEUED", {true, Outcome::requeued}},
      {"RESIZING", {true, Outcome::resized}},
      {"REQUEUE_HOLD", {true, Outcome::requeued}},
      {"REQUEUE_FED", {true, Outcome::requeued}},
      {"SPECIAL_EXIT", {true, Outcome::requeued}},
      {"LAUNCH_FAILED", {true, Outcome::node_failure}},
      {"RESV_DEL_HOLD", {false}},
      {"SIGNALING", {false}},
      {"STAGE_OUT", {false}},
      {"STOPPED", {false}},
      {"PENDING", {false}},
      {"RUNNING", {false}},
      {"SUSPENDED", {false}},
      {"COMPLETING", {false}},
      {"CONFIGURING", {false}}};
  if (is_word(text, "COMPLETED")) return kStates[0].second;
  std::string_view word = take_word(text);
  const bool cut = word.size() > 1 && word.ends_with('+');
  if (cut) word.remove_suffix(1);
  for (const auto& [name, state] : kStates) {
    if (cut ? name.starts_with(word) : name == word) return state;
  }
  return std::nullopt;
}

}  // namespace spent::formats::accounting
