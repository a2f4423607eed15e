#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spent {

/// Units are words, since some formats bring their own; an unknown one is shown like a count.
namespace unit {
constexpr std::string_view kCount = "count";
constexpr std::string_view kBytes = "bytes";
constexpr std::string_view kNanoseconds = "nanoseconds";
constexpr std::string_view kMicroseconds = "microseconds";
constexpr std::string_view kMilliseconds = "milliseconds";
constexpr std::string_view kSeconds = "seconds";
constexpr std::string_view kPercent = "percent";    ///< 0 to 100.
constexpr std::string_view kFraction = "fraction";  ///< 0 to 1, shown as a percentage.
constexpr std::string_view kHours = "hours";        ///< Core-hours and the like: "3,100", "0.25".
constexpr std::string_view kMoney = "money";        ///< Two decimals and no currency.
constexpr std::string_view kPlain = "plain";        ///< A line number or an id: no separators.
}  // namespace unit

/// How many seconds one of this unit is; nothing if it is no unit of time.
std::optional<double> seconds_in(std::string_view unit);

/// For people, to three figures: "1.24 s", "431 MiB", "12,400", "58.1%". Bytes go by 1024.
std::string format_quantity(double value, std::string_view unit);
std::string format_count(double value);
/// "1 sample", "1,200 samples".
std::string count_of(double value, std::string_view noun);
/// With this many decimals, up to 9, and no separators.
std::string format_fixed(double value, int decimals);
/// For programs: the shortest text that reads back the same, and no exponent on a whole number.
std::string format_exact(double value);

/// part / whole; 0 if the whole is 0.
constexpr double share(double part, double whole) { return whole == 0 ? 0 : part / whole; }

}  // namespace spent
