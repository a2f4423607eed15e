#include "formats/ghc_runtime/event_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace spent::formats::eventlog {
namespace {

constexpr std::size_t kBufferBytes = 256 << 10;  // An event has at most 64 KiB.
constexpr const char* kCut = "the eventlog is truncated";

}  // namespace

EventStream::EventStream(Reading& reading) : reading_(reading), buffer_(kBufferBytes, '\0') {
  require_tag("hdrb");
  require_tag("hetb");
  while (!(has(4) && unread_.starts_with("hete"))) read_event_type();
  require_tag("hete");
  require_tag("hdre");
  require_tag("datb");
}

void EventStream::read_event_type() {
  require_tag({"etb\0", 4});
  Fields fields(header_bytes(4));
  const auto type = fields.number<std::uint16_t>();
  if (type >= sizes_.size()) sizes_.resize(type + 1, kUndeclared);
  sizes_[type] = fields.number<std::uint16_t>();
  for (int description_then_extension = 0; description_then_extension < 2; ++description_then_extension) {
    header_bytes(Fields(header_bytes(4)).number<std::uint32_t>());
  }
  require_tag({"ete\0", 4});
}

std::string_view EventStream::header_bytes(std::size_t size) {
  if (!has(size)) reading_.diagnostics.fail(0, fmt::format("{} in its header, before any samples", kCut));
  const std::string_view bytes = unread_.substr(0, size);
  unread_.remove_prefix(size);
  return bytes;
}

void EventStream::require_tag(std::string_view tag) {
  if (header_bytes(tag.size()) == tag) return;
  reading_.diagnostics.fail(0, fmt::format("the eventlog's header is damaged: expected \"{}\" at byte {}",
                                           tag.data(), offset() - tag.size()));
}

bool EventStream::refill(std::size_t size) {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  const std::size_t added = reading_.input.fill(buffer_.data() + kept, buffer_.size() - kept);
  filled_ += added;
  unread_ = {buffer_.data(), kept + added};
  return unread_.size() >= size;
}

bool EventStream::stop_at_cut() {
  problem_ = kCut;
  return false;
}

bool EventStream::stop_at_undeclared(std::uint16_t type) {
  problem_ =
      fmt::format("the eventlog is damaged at byte {}: its header has no event type {}", offset(), type);
  return false;
}

}  // namespace spent::formats::eventlog
