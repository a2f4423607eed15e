#include "jobs/hosts.h"

#include <fmt/core.h>

#include "base/scan.h"

namespace spent::jobs {
namespace {

constexpr std::size_t kLongestHostPattern = 255;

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

/// Each of `stems` followed by each number of `01-04,07`; empty on failure.
std::vector<std::string> with_numbers(const std::vector<std::string>& stems, std::string_view ranges) {
  std::vector<std::string> hosts;
  for (const std::string& stem : stems) {
    for (std::string_view rest = ranges; !rest.empty();) {
      std::string_view range = take_until(rest, ',');
      const std::string_view low = take_until(range, '-');
      const auto first = parse_integer<std::uint32_t>(low);
      const auto last = range.empty() ? first : parse_integer<std::uint32_t>(range);
      if (!first || !last || *last < *first || hosts.size() + (*last - *first) >= kMostHosts ||
          stem.size() + low.size() > kLongestHostPattern) {
        return {};
      }
      for (std::uint64_t number = *first; number <= *last; ++number) {
        hosts.push_back(fmt::format("{}{:0{}}", stem, number, low.size()));
      }
    }
  }
  return hosts;
}

/// An item may have several brackets, as in `rack[1-2]-n[01-04]`.
std::vector<std::string> expand_item(std::string_view item) {
  std::vector<std::string> hosts(1);
  while (!item.empty() && !hosts.empty()) {
    const bool has_bracket = contains(item, "[");
    const std::string_view literal = take_until(item, '[');
    if (literal.size() > kLongestHostPattern || (has_bracket && !contains(item, "]"))) return {};
    for (std::string& host : hosts) host += literal;
    if (has_bracket) hosts = with_numbers(hosts, take_until(item, ']'));
  }
  return hosts;
}

}  // namespace

std::vector<HostShare> expand_hosts(std::string_view list) {
  std::vector<HostShare> shares;
  double total = 0;
  while (!list.empty()) {
    std::string_view item = take_host_item(list);
    std::vector<std::string> hosts = expand_item(take_until(item, '*'));
    if (hosts.empty() || shares.size() + hosts.size() > kMostHosts) return {};
    const auto cores = static_cast<double>(parse_integer(item).value_or(1));
    total += cores * static_cast<double>(hosts.size());
    for (std::string& host : hosts) shares.push_back({std::move(host), cores});
  }
  for (HostShare& host : shares)
    host.share = total > 0 ? host.share / total : 1.0 / static_cast<double>(shares.size());
  return shares;
}

}  // namespace spent::jobs
