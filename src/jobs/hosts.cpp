#include "jobs/hosts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"

namespace spent::jobs {
namespace {

constexpr std::size_t kLongestHostPattern = 255;
constexpr std::size_t kMostDigits = 9;
constexpr int kNumberBits = 32;

/// Up to the first comma outside brackets.
std::string_view take_host_item(std::string_view& list) {
  bool inside = false;
  std::size_t end = 0;
  for (; end < list.size() && (inside || list[end] != ','); ++end) {
    if (list[end] == '[' || list[end] == ']') inside = list[end] == '[';
  }
  const std::string_view item = list.substr(0, end);
  list.remove_prefix(std::min(end + 1, list.size()));
  return item;
}

/// Calls `visit(first, last, digits)` for each range of `01-04,07`. False if it does, or one is malformed.
bool for_each_number_range(std::string_view numbers, auto visit) {
  if (numbers.empty()) return false;
  while (!numbers.empty()) {
    std::string_view range = take_until(numbers, ',');
    const std::string_view low = take_until(range, '-');
    const auto first = parse_integer<std::uint32_t>(low);
    const auto last = range.empty() ? first : parse_integer<std::uint32_t>(range);
    if (!first || !last || *last < *first || *last - *first >= kMostHosts ||
        low.size() > kLongestHostPattern || !visit(std::uint64_t{*first}, std::uint64_t{*last}, low.size()))
      return false;
  }
  return true;
}

}  // namespace

/// `first` and the hosts after it, whose numbers have as many digits.
void HostNumbers::add_hosts(std::string_view first, std::uint32_t count) {
  const std::size_t end = first.find_last_of("0123456789") + 1;
  std::size_t start = end;
  while (start > 0 && end - start < kMostDigits && is_digit(first[start - 1])) --start;
  std::string pattern(first);
  std::ranges::replace(pattern, '\n', ' ');
  pattern.replace(start, end - start, end - start, '\n');
  ranges_.push_back({Number{patterns_.intern(pattern)} << kNumberBits |
                         parse_integer(first.substr(start, end - start)).value_or(0),
                     count});
  hosts_ += count;
}

bool HostNumbers::add_numbered(const std::string& stem, std::string_view numbers, std::string_view tail) {
  const bool ends_the_digits = std::ranges::none_of(tail, is_digit);
  return for_each_number_range(numbers, [&](std::uint64_t first, std::uint64_t last, std::size_t digits) {
    if (hosts_ + (last - first) >= kMostHosts) return false;
    while (first <= last) {
      const std::string number = fmt::format("{:0{}}", first, digits);
      std::uint64_t wraps_at = 1;
      for (std::size_t digit = 0; digit < std::min(number.size(), kMostDigits); ++digit) wraps_at *= 10;
      const std::uint64_t count =
          ends_the_digits ? std::min(last + 1 - first, wraps_at - first % wraps_at) : 1;
      add_hosts(std::string(stem).append(number).append(tail), static_cast<std::uint32_t>(count));
      first += count;
    }
    return true;
  });
}

/// An item may have several brackets, as in `rack[1-2]-n[01-04]`. Only the last is not spelt out.
bool HostNumbers::add_item(std::string_view item) {
  if (!contains(item, "[")) {
    if (item.size() > kLongestHostPattern) return false;
    add_hosts(item, 1);
    return true;
  }
  for (std::vector<std::string> stems(1);;) {
    const std::string_view literal = take_until(item, '[');
    if (!contains(item, "]") || stems.front().size() + literal.size() > kLongestHostPattern) return false;
    const std::string_view numbers = take_until(item, ']');
    for (std::string& stem : stems) stem += literal;
    if (!contains(item, "["))
      return item.size() <= kLongestHostPattern && std::ranges::all_of(stems, [&](const std::string& stem) {
               return add_numbered(stem, numbers, item);
             });
    std::vector<std::string> longer;
    for (const std::string& stem : stems) {
      const auto spell_out = [&](std::uint64_t first, std::uint64_t last, std::size_t digits) {
        for (; first <= last; ++first) longer.push_back(fmt::format("{}{:0{}}", stem, first, digits));
        return longer.size() <= kMostHosts;
      };
      if (!for_each_number_range(numbers, spell_out)) return false;
    }
    stems = std::move(longer);
  }
}

const std::vector<HostNumbers::Range>& HostNumbers::ranges(std::string_view list) {
  ranges_.clear();
  hosts_ = 0;
  double total = 0;
  while (!list.empty()) {
    std::string_view item = take_host_item(list);
    const std::size_t before = ranges_.size();
    if (!add_item(take_until(item, '*')) || hosts_ > kMostHosts) {
      ranges_.clear();
      break;
    }
    for (std::size_t at = before; at < ranges_.size(); ++at) {
      ranges_[at].share = static_cast<double>(parse_integer(item).value_or(1));
      total += ranges_[at].share * ranges_[at].count;
    }
  }
  for (Range& range : ranges_)
    range.share = total > 0 ? range.share / total : 1.0 / static_cast<double>(hosts_);
  return ranges_;
}

std::string HostNumbers::name(Number host) const {
  std::string text(patterns_[static_cast<std::uint32_t>(host >> kNumberBits)]);
  auto number = static_cast<std::uint32_t>(host);
  for (auto at = text.rbegin(); at != text.rend(); ++at) {
    if (*at != '\n') continue;
    *at = static_cast<char>('0' + number % 10);
    number /= 10;
  }
  return text;
}

std::vector<std::string> expand_hosts(std::string_view list) {
  HostNumbers numbers;
  std::vector<std::string> hosts;
  numbers.for_each(list, [&](HostNumbers::Number host) { hosts.push_back(numbers.name(host)); });
  return hosts;
}

std::size_t count_hosts(std::string_view list) {
  if (list.find_first_of("[,") == std::string_view::npos) return list.empty() ? 0 : 1;
  HostNumbers numbers;
  std::size_t count = 0;
  for (const HostNumbers::Range& range : numbers.ranges(list)) count += range.count;
  return count;
}

}  // namespace spent::jobs
