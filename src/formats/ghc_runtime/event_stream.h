#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/scan.h"
#include "formats/format.h"

namespace spent::formats::eventlog {

/// The fields of one event, front to back. Those past its end read as 0 or empty and set overrun().
class Fields {
 public:
  explicit Fields(std::string_view bytes = {}) : rest_(bytes) {}

  std::string_view bytes(std::size_t size) {
    overrun_ |= size > rest_.size();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// Big-endian.
  template <class Integer>
  Integer number() {
    const std::string_view taken = bytes(sizeof(Integer));
    if (taken.size() < sizeof(Integer)) return 0;
    std::uint64_t value = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof(Integer); ++at)
      value = value << 8 | static_cast<std::uint8_t>(taken[at]);
    return static_cast<Integer>(value);
  }
  /// Up to a NUL or the end.
  std::string_view text() { return take_until(rest_, '\0'); }

  std::string_view rest() const { return rest_; }
  bool empty() const { return rest_.empty(); }
  bool overrun() const { return overrun_; }

 private:
  std::string_view rest_;
  bool overrun_ = false;
};

inline double microseconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e3; }

struct Event {
  std::uint16_t type = 0;
  std::uint64_t nanoseconds = 0;
  Fields fields;  ///< Valid until the next event is read.
};

/// Cuts an eventlog into events, by the sizes in the file's own table of types.
class EventStream {
 public:
  /// Reads the header; throws Error if it is damaged or cut.
  explicit EventStream(Reading& reading);

  /// False at the end of the data, or where it can be read no further.
  bool next(Event& event) {
    if (!has(2)) return stop_at_cut();
    event.type = Fields(unread_).number<std::uint16_t>();
    if (event.type == kEndOfData) return false;
    const std::int32_t declared = event.type < sizes_.size() ? sizes_[event.type] : kUndeclared;
    if (declared == kUndeclared) return stop_at_undeclared(event.type);

    const std::size_t head_size = declared == kVariableSize ? 12 : 10;
    if (!has(head_size)) return stop_at_cut();
    Fields head(unread_.substr(2));
    event.nanoseconds = head.number<std::uint64_t>();
    const std::size_t size = declared == kVariableSize ? head.number<std::uint16_t>() : declared;
    if (!has(head_size + size)) return stop_at_cut();
    event.fields = Fields(unread_.substr(head_size, size));
    unread_.remove_prefix(head_size + size);
    return true;
  }
  /// After the end: why it came early; nothing if the file is whole.
  const std::optional<std::string>& problem() const { return problem_; }
  /// How many bytes have been read.
  std::uint64_t offset() const { return filled_ - unread_.size(); }

 private:
  static constexpr std::int32_t kVariableSize = 0xFFFF;
  static constexpr std::int32_t kUndeclared = -1;
  static constexpr std::uint16_t kEndOfData = 0xFFFF;

  void read_event_type();
  std::string_view header_bytes(std::size_t size);
  void require_tag(std::string_view tag);
  bool has(std::size_t size) { return unread_.size() >= size || refill(size); }
  bool refill(std::size_t size);
  bool stop_at_cut();
  bool stop_at_undeclared(std::uint16_t type);

  Reading& reading_;
  std::vector<std::int32_t> sizes_;  ///< Of each type's payload.
  std::string buffer_;
  std::string_view unread_;
  std::uint64_t filled_ = 0;
  std::optional<std::string> problem_;
};

}  // namespace spent::formats::eventlog
