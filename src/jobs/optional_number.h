#pragma once

#include <limits>
#include <optional>
#include <type_traits>
#include <utility>

namespace spent::jobs {

/// Like std::optional, at half the size: the type's largest value stands for "unknown".
template <class Number>
class OptionalNumber {
 public:
  constexpr OptionalNumber() = default;
  constexpr OptionalNumber(std::nullopt_t) {}
  constexpr OptionalNumber(Number value) : value_(value) {}
  /// A value that does not fit is unknown, never wrapped round.
  template <class Other>
  constexpr OptionalNumber(const std::optional<Other>& value) {
    if (value) set(*value);
  }
  template <class Other>
  constexpr OptionalNumber(OptionalNumber<Other> value) {
    if (value) set(*value);
  }

  constexpr explicit operator bool() const { return value_ != kUnknown; }
  constexpr Number operator*() const { return value_; }
  constexpr bool operator==(Number value) const { return value_ == value; }
  constexpr bool operator==(const OptionalNumber&) const = default;
  constexpr Number value_or(Number fallback) const { return *this ? value_ : fallback; }
  constexpr std::optional<Number> optional() const { return *this ? std::optional(value_) : std::nullopt; }
  constexpr std::optional<double> number() const {
    return *this ? std::optional<double>(static_cast<double>(value_)) : std::nullopt;
  }

 private:
  static constexpr Number kUnknown = std::numeric_limits<Number>::max();

  template <class Other>
  constexpr void set(Other value) {
    if constexpr (std::is_integral_v<Other> && std::is_integral_v<Number>) {
      if (!std::in_range<Number>(value)) return;
    } else if (value < std::numeric_limits<Number>::lowest() || value >= static_cast<double>(kUnknown)) {
      return;
    }
    value_ = static_cast<Number>(value);
  }

  Number value_ = kUnknown;
};

/// The larger of two, or the one that is known.
template <class Number>
constexpr OptionalNumber<Number> larger(OptionalNumber<Number> a, OptionalNumber<Number> b) {
  return !a || (b && *b > *a) ? b : a;
}

/// The smaller of two, or the one that is known.
template <class Number>
constexpr OptionalNumber<Number> smaller(OptionalNumber<Number> a, OptionalNumber<Number> b) {
  return !a || (b && *b < *a) ? b : a;
}

/// part / whole; unknown if either is, or if there is no whole.
constexpr std::optional<double> ratio(std::optional<double> part, std::optional<double> whole) {
  if (!part || !whole || *whole <= 0) return std::nullopt;
  return *part / *whole;
}

}  // namespace spent::jobs
