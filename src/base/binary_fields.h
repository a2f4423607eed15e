#pragma once

#include <algorithm>
#include <string_view>

#include "base/scan.h"

namespace spent {

/// The fields of a binary record, front to back. Those past its end read as 0 or empty and set overrun().
class BinaryFields {
 public:
  explicit BinaryFields(std::string_view bytes = {}) : rest_(bytes) {}

  [[gnu::always_inline]] std::string_view bytes(std::size_t size) {
    overrun_ |= size > rest_.size();
    const std::string_view taken(rest_.data(), std::min(size, rest_.size()));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// Big-endian.
  template <class Integer>
  [[gnu::always_inline]] Integer number() {
    const std::string_view taken = bytes(sizeof(Integer));
    return taken.size() < sizeof(Integer) ? 0 : big_endian_at<Integer>(taken.data());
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

}  // namespace spent
