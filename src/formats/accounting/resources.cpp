#include "formats/accounting/resources.h"

namespace spent::formats::accounting {
namespace {

/// As take_until, for the short items of these lists.
std::string_view take_item(std::string_view& list, char separator) {
  const std::size_t end = find_byte(list, 0, separator);
  const std::string_view item(list.data(), end);
  list.remove_prefix(end == list.size() ? end : end + 1);
  return item;
}

jobs::OptionalNumber<std::uint32_t> small_count(std::string_view text) { return parse_amount(text); }

void read_amounts(std::string_view amounts, Chunk& chunk) {
  while (!amounts.empty()) {
    std::string_view amount = take_item(amounts, ':');
    if (take_prefix(amount, "ncpus=") || take_prefix(amount, "lprocs=")) {
      chunk.cpus = small_count(amount).optional();
    } else if (take_prefix(amount, "ngpus=") || take_prefix(amount, "gpus=")) {
      chunk.gpus = small_count(amount).optional();
    } else if (take_prefix(amount, "mem=") || take_prefix(amount, "memory=")) {
      chunk.memory = amount;
    }
  }
}

Chunk counted_chunk(std::string_view text) {
  Chunk chunk;
  chunk.count = jobs::OptionalNumber<std::uint32_t>(take_amount(text)).value_or(1);
  read_amounts(text, chunk);
  return chunk;
}

std::optional<SlotRange> take_range(std::string_view& slots) {
  const jobs::OptionalNumber<std::uint32_t> first = take_amount(slots);
  jobs::OptionalNumber<std::uint32_t> last = first;
  if (take_prefix(slots, "-")) last = take_amount(slots);
  if (first && last && *first <= *last && (slots.empty() || take_prefix(slots, ","))) {
    return SlotRange{*first, *last};
  }
  slots = {};
  return std::nullopt;
}

}  // namespace

NodeRequest take_node_request(std::string_view& list) {
  std::string_view part = take_item(list, '+');
  part = take_item(part, '#');
  NodeRequest request;
  const std::string_view head = take_item(part, ':');
  if (const auto count = small_count(head)) {
    request.count = *count;
  } else {
    request.host = head;
  }
  request.options = part;
  while (!part.empty()) {
    std::string_view option = take_item(part, ':');
    if (take_prefix(option, "ppn=")) {
      request.ppn = small_count(option).optional();
    } else if (take_prefix(option, "gpus=")) {
      request.gpus = small_count(option).optional();
    }
  }
  return request;
}

HostSlots take_host_slots(std::string_view& list) {
  HostSlots item;
  const std::size_t host_end = find_any(list, 0, '/', '+');
  item.host = list.substr(0, host_end);
  list.remove_prefix(host_end);
  take_prefix(list, "/");
  const std::size_t slots_end = find_any(list, 0, '*', '+');
  item.slots = list.substr(0, slots_end);
  list.remove_prefix(slots_end);
  if (take_prefix(list, "*")) {
    item.cpus = small_count(take_item(list, '+')).optional();
  } else {
    take_prefix(list, "+");
  }
  return item;
}

std::optional<SlotRange> take_slot_range(std::string_view& slots) { return take_range(slots); }

Amount count_cores(const HostSlots& item) {
  if (item.cpus) return *item.cpus;
  std::uint64_t cores = item.slots.empty() ? 1 : 0;
  for (std::string_view slots = item.slots; !slots.empty();) {
    const auto range = take_range(slots);
    if (!range) return std::nullopt;
    cores += std::uint64_t{range->last} - range->first + 1;
  }
  return cores;
}

Chunk take_select_chunk(std::string_view& list) { return counted_chunk(take_item(list, '+')); }

Chunk take_vnode(std::string_view& list) {
  std::string_view text = take_item(list, '+');
  take_prefix(text, "(");
  if (text.ends_with(')')) text.remove_suffix(1);
  Chunk chunk;
  chunk.vnode = take_item(text, ':');
  read_amounts(text, chunk);
  return chunk;
}

Chunk take_task_request(std::string_view& list) {
  std::string_view request = take_word(list);
  if (request == "-L") request = take_word(list);
  take_prefix(request, "tasks=");
  return counted_chunk(request);
}

}  // namespace spent::formats::accounting
