#pragma once

#include <limits>
#include <optional>
#include <utility>

namespace spent::jobs {

/// An optional number in the space of the number: the type's largest value stands for "unknown".
template <class Number>
class Known {
 public:
  constexpr Known() = default;
  constexpr Known(Number value) : value_(value) {}
  /// A value that does not fit is unknown, never wrapped round.
  template <class Other>
  constexpr Known(const std::optional<Other>& value) {
    if (value && fits(*value)) value_ = static_cast<Number>(*value);
  }

  constexpr explicit operator bool() const { return value_ != kUnknown; }
  constexpr Number operator*() const { return value_; }
  constexpr Number value_or(Number fallback) const { return *this ? value_ : fallback; }
  constexpr std::optional<double> number() const {
    return *this ? std::optional<double>(static_cast<double>(value_)) : std::nullopt;
  }

 private:
  static constexpr Number kUnknown = std::numeric_limits<Number>::max();

  template <class Other>
  static constexpr bool fits(Other value) {
    return static_cast<double>(value) >= static_cast<double>(std::numeric_limits<Number>::lowest()) &&
           static_cast<double>(value) < static_cast<double>(kUnknown);
  }

  Number value_ = kUnknown;
};

/// part / whole; unknown if either is, or if there is no whole.
constexpr std::optional<double> ratio(std::optional<double> part, std::optional<double> whole) {
  if (!part || !whole || *whole <= 0) return std::nullopt;
  return *part / *whole;
}

}  // namespace spent::jobs
