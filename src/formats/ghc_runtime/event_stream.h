#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/binary_fields.h"
#include "formats/format.h"

namespace spent::formats::eventlog {

using Fields = BinaryFields;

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
    event.type = big_endian_at<std::uint16_t>(unread_.data());
    if (event.type == kEndOfData) return false;
    const std::int32_t declared = event.type < sizes_.size() ? sizes_[event.type] : kUndeclared;
    if (declared == kUndeclared) return stop_at_undeclared(event.type);

    const std::size_t head_size = declared == kVariableSize ? 12 : 10;
    if (!has(head_size)) return stop_at_cut();
    event.nanoseconds = big_endian_at<std::uint64_t>(unread_.data() + 2);
    const std::size_t size =
        declared == kVariableSize ? big_endian_at<std::uint16_t>(unread_.data() + 10) : declared;
    if (!has(head_size + size)) return stop_at_cut();
    event.fields = Fields({unread_.data() + head_size, size});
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
