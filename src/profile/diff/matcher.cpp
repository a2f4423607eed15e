#include "profile/diff/matcher.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace spent::profile::diff {
namespace {

constexpr std::uint32_t kUnmatched = UINT32_MAX;

/// The things of one list that share a key.
struct Namesakes {
  struct Member {
    const Identity* identity;
    std::uint32_t index;
  };
  std::vector<Member> known;
  std::vector<Member> added;
};
using Members = std::vector<Namesakes::Member>;

void put_in_source_order(Members& members) {
  std::ranges::sort(members, {}, [](const Namesakes::Member& member) {
    return std::tie(member.identity->line, member.identity->order, member.index);
  });
}

/// For each of `few`, a position in `many`: rising, and as near by line as that allows.
std::vector<std::size_t> nearest_in_order(const Members& few, const Members& many) {
  std::vector<std::size_t> positions;
  std::size_t at = 0;
  for (const Namesakes::Member& member : few) {
    const auto distance = [&](std::size_t position) {
      return std::abs(std::int64_t{many[position].identity->line} - member.identity->line);
    };
    const std::size_t last = many.size() - (few.size() - positions.size());
    while (at < last && distance(at + 1) <= distance(at)) ++at;
    positions.push_back(at++);
  }
  return positions;
}

void pair_up(Namesakes& namesakes, std::vector<std::uint32_t>& numbers, std::vector<bool>& taken) {
  auto& [known, added] = namesakes;
  put_in_source_order(known);
  put_in_source_order(added);
  const bool fewer_known = known.size() < added.size();
  const auto positions = fewer_known ? nearest_in_order(known, added) : nearest_in_order(added, known);
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const std::uint32_t number = known[fewer_known ? index : positions[index]].index;
    numbers[added[fewer_known ? positions[index] : index].index] = number;
    taken[number] = true;
  }
}

}  // namespace

std::vector<std::uint32_t> Matcher::add(std::vector<Identity> things) {
  std::vector<std::uint32_t> numbers(things.size(), kUnmatched);
  std::vector<bool> taken(known_.size());
  for (std::size_t pass = 0; pass < passes_.size() && !known_.empty(); ++pass) {
    absl::flat_hash_map<std::string_view, Namesakes> by_key;
    for (std::uint32_t index = 0; index < things.size(); ++index) {
      const std::string& key = things[index].keys[pass];
      if (numbers[index] == kUnmatched && !key.empty()) by_key[key].added.push_back({&things[index], index});
    }
    for (std::uint32_t index = 0; index < known_.size(); ++index) {
      const auto found = taken[index] ? by_key.end() : by_key.find(known_[index].keys[pass]);
      if (found != by_key.end()) found->second.known.push_back({&known_[index], index});
    }
    for (auto& [key, namesakes] : by_key) {
      const bool even = namesakes.known.size() == namesakes.added.size();
      if (even || passes_[pass] == Uneven::pair_nearest) pair_up(namesakes, numbers, taken);
    }
  }
  for (std::size_t index = 0; index < things.size(); ++index) {
    if (numbers[index] == kUnmatched) {
      numbers[index] = known_.size();
      known_.emplace_back();
    }
    known_[numbers[index]] = std::move(things[index]);
  }
  return numbers;
}

}  // namespace spent::profile::diff
