#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace spent::profile::diff {

/// What a function, file or line can be recognised by in another profile.
struct Identity {
  /// One for each of the matcher's passes, the most telling first. A pass skips an empty key.
  std::vector<std::string> keys;
  /// These two put things with the same key in order.
  std::uint32_t line = 0;
  std::string order;
};

/// What a pass does with a key that the two profiles have different numbers of.
enum class Uneven : std::uint8_t { leave, pair_nearest };

/// Gives the same number to the same thing in each of several profiles. A pass pairs, in source order,
/// the things that share a key and that no earlier pass has paired.
class Matcher {
 public:
  explicit Matcher(std::vector<Uneven> passes) : passes_(std::move(passes)), by_key_(passes_.size()) {}

  /// A distinct number for each thing of one profile; those not seen before get the next ones.
  std::vector<std::uint32_t> add(std::vector<Identity> things);
  std::size_t size() const { return known_.size(); }

 private:
  void remember(std::uint32_t number, Identity identity);

  std::vector<Uneven> passes_;
  std::vector<Identity> known_;  ///< As last seen.
  /// For each pass, the known things that have each key.
  std::vector<absl::flat_hash_map<std::string, absl::InlinedVector<std::uint32_t, 2>>> by_key_;
};

}  // namespace spent::profile::diff
