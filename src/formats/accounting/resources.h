#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/accounting/quantities.h"

/// What a Torque or PBS job asked for and where it ran. Each take_* consumes one item of a list, so call
/// it until the list is empty. None allocates.
namespace spent::formats::accounting {

/// One part of `Resource_List.nodes`: `(count|host)[:ppn=N][:gpus=N][:property]...`.
struct NodeRequest {
  std::uint32_t count = 1;
  std::string_view host;  ///< Empty when a count was given.
  std::optional<std::uint32_t> ppn;
  std::optional<std::uint32_t> gpus;  ///< On each node.
  std::string_view options;           ///< All that follows the first colon, as written.
};
NodeRequest take_node_request(std::string_view& list);

/// One item of `exec_host`: Torque's `n1/0` and `n1/0-1,5`, or PBS's `n1/0*4`.
struct HostSlots {
  std::string_view host;
  std::string_view slots;             ///< Indices, not a count: for take_slot_range.
  std::optional<std::uint32_t> cpus;  ///< What follows `*`.
};
HostSlots take_host_slots(std::string_view& list);

struct SlotRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;  ///< Inclusive, and possibly far from `first` in a damaged line.
};
/// Nothing if the range is malformed or runs backwards.
std::optional<SlotRange> take_slot_range(std::string_view& slots);
/// Nothing if the slots are malformed. A host without any has one core.
Amount count_cores(const HostSlots& item);

/// One chunk of `select` (`2:ncpus=4:mem=8gb`), one vnode of `exec_vnode` (`(n1[0]:ncpus=12`), or one
/// request of Torque's `-L tasks=3:lprocs=2:memory=512mb`. Amounts are for each of `count`.
struct Chunk {
  std::uint32_t count = 1;
  std::string_view vnode;
  std::optional<std::uint32_t> cpus;
  std::optional<std::uint32_t> gpus;
  std::string_view memory;  ///< For parse_size.
};
Chunk take_select_chunk(std::string_view& list);
Chunk take_vnode(std::string_view& list);
Chunk take_task_request(std::string_view& list);

}  // namespace spent::formats::accounting
