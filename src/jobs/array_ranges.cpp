#include "jobs/array_ranges.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/scan.h"

namespace spent::jobs {
namespace {

/// `4-9`, `12`, or `1-99:2` for every second one.
struct ElementRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t stride = 1;

  std::uint64_t size() const { return (last - first) / stride + 1; }
  bool has(std::uint64_t element) const {
    return element >= first && element <= last && (element - first) % stride == 0;
  }
};

/// From `_[4-9,12%2]`, as far as it can be read: sacct cuts a long list.
std::vector<ElementRange> element_ranges(std::string_view text) {
  std::vector<ElementRange> ranges;
  if (!take_prefix(text, "_[")) return ranges;
  do {
    const auto first = take_integer<std::uint32_t>(text);
    if (!first) break;
    const std::uint32_t last = take_prefix(text, "-") ? take_integer<std::uint32_t>(text).value_or(0) : 0;
    const std::uint32_t stride = take_prefix(text, ":") ? take_integer<std::uint32_t>(text).value_or(1) : 1;
    ranges.push_back({*first, std::max(*first, last), std::max(stride, 1U)});
  } while (take_prefix(text, ","));
  return ranges;
}

struct RangeRow {
  LeftOut* row;
  std::vector<ElementRange> ranges;
  std::uint64_t size = 0;

  bool has(std::uint64_t element) const {
    return std::ranges::any_of(ranges, [&](const ElementRange& range) { return range.has(element); });
  }
};

struct JobArray {
  std::vector<RangeRow> rows;
  std::set<std::pair<Name, std::uint64_t>> elements;  ///< Those with a record of their own, by cluster.
};

bool may_be_one_cluster(Name a, Name b) { return a == b || a == Name::unknown || b == Name::unknown; }

void count_elements(JobArray& array, const Ledger& ledger) {
  std::ranges::sort(array.rows, {}, [&](const RangeRow& each) {
    return std::pair(each.size, ledger.text(each.row->job.id_rest));
  });
  std::set<Name> counted;  // The clusters whose latest, and so smallest, waiting range is done.
  for (const RangeRow& each : array.rows) {
    const Name cluster = each.row->job.cluster;
    std::uint64_t gone = 0;
    if (each.row->reason == Omission::pending) {
      if (std::ranges::any_of(counted, [&](Name other) { return may_be_one_cluster(cluster, other); })) {
        each.row->jobs = 0;
        continue;
      }
      counted.insert(cluster);
      std::set<std::uint64_t> started;
      for (const auto& [its_cluster, element] : array.elements) {
        if (may_be_one_cluster(cluster, its_cluster) && each.has(element)) started.insert(element);
      }
      gone = started.size();
      for (const RangeRow& other : array.rows) {
        if (other.row->reason != Omission::pending && may_be_one_cluster(cluster, other.row->job.cluster) &&
            each.has(other.ranges[0].first))
          gone += other.size;
      }
    }
    each.row->jobs = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(each.size - std::min(each.size, gone), UINT32_MAX));
  }
}

}  // namespace

void count_array_ranges(std::vector<LeftOut>& rows, const Ledger& ledger) {
  absl::flat_hash_map<std::uint64_t, JobArray> arrays;
  for (LeftOut& row : rows) {
    RangeRow range{&row, element_ranges(ledger.text(row.job.id_rest))};
    for (const ElementRange& each : range.ranges) range.size += each.size();
    if (range.size > 0) arrays[*row.job.number].rows.push_back(std::move(range));
  }
  if (arrays.empty()) return;
  const auto note_element = [&](const Job& job) {
    const auto array = job.id_rest == Name::unknown ? arrays.end() : arrays.find(*job.number);
    if (array == arrays.end()) return;
    const auto element = parse_integer(ledger.text(job.id_rest).substr(1));
    if (element) array->second.elements.emplace(job.cluster, *element);
  };
  for (std::size_t index = 0; index < ledger.size(); ++index) note_element(ledger[index]);
  for (const LeftOut& row : rows) note_element(row.job);
  for (auto& [number, array] : arrays) count_elements(array, ledger);
  std::erase_if(rows, [](const LeftOut& row) { return row.jobs == 0; });
}

}  // namespace spent::jobs
