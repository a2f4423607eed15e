#include "profile/diff/matcher.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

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

void pair_up(Namesakes& namesakes, std::vector<std::uint32_t>& numbers,
             absl::flat_hash_set<std::uint32_t>& taken) {
  auto& [known, added] = namesakes;
  put_in_source_order(known);
  put_in_source_order(added);
  const bool fewer_known = known.size() < added.size();
  const auto positions = fewer_known ? nearest_in_order(known, added) : nearest_in_order(added, known);
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const std::uint32_t number = known[fewer_known ? index : positions[index]].index;
    numbers[added[fewer_known ? positions[index] : index].index] = number;
    taken.insert(number);
  }
}

}  // namespace

std::vector<std::uint32_t> Matcher::add(std::vector<Identity> things) {
  std::vector<std::uint32_t> numbers(things.size(), kUnmatched);
  absl::flat_hash_set<std::uint32_t> taken;
  for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
    absl::flat_hash_map<std::string_view, Namesakes> wanted;
    for (std::uint32_t index = 0; index < things.size(); ++index) {
      const std::string& key = things[index].keys[pass];
      if (numbers[index] == kUnmatched && !key.empty() && by_key_[pass].contains(key)) {
        wanted[key].added.push_back({&things[index], index});
      }
    }
    for (auto& [key, namesakes] : wanted) {
      for (const std::uint32_t number : by_key_[pass][namesakes.added.front().identity->keys[pass]]) {
        if (!taken.contains(number)) namesakes.known.push_back({&known_[number], number});
      }
      const bool even = namesakes.known.size() == namesakes.added.size();
      if (even || passes_[pass] == Uneven::pair_nearest) pair_up(namesakes, numbers, taken);
    }
  }
  for (std::size_t index = 0; index < things.size(); ++index) {
    if (numbers[index] == kUnmatched) {
      numbers[index] = known_.size();
      known_.emplace_back();
    }
    remember(numbers[index], std::move(things[index]));
  }
  return numbers;
}

void Matcher::remember(std::uint32_t number, Identity identity) {
  const std::vector<std::string>& old_keys = known_[number].keys;
  for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
    const std::string& key = identity.keys[pass];
    if (!old_keys.empty() && old_keys[pass] == key) continue;
    if (!old_keys.empty() && !old_keys[pass].empty()) {
      auto& numbers = by_key_[pass][old_keys[pass]];
      numbers.erase(std::ranges::find(numbers, number));
    }
    if (!key.empty()) by_key_[pass][key].push_back(number);
  }
  known_[number] = std::move(identity);
}

}  // namespace spent::profile::diff
