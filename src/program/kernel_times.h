#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace spent::program {

/// A name less the `_` and 64 hex digits that `-dverbose` appends, and those digits.
struct HashedName {
  std::string_view name;
  std::string_view hash;  ///< Empty if it has none.
};
HashedName split_hash(std::string_view text);

/// Time in kernels, by the hash that a kernel shares with the operations that it runs for.
class KernelTimes {
 public:
  using ByHash = std::map<std::string, double, std::less<>>;

  void add(std::string_view kernel, double microseconds);

  bool empty() const { return by_hash_.empty(); }
  bool only_unhashed() const { return by_hash_.size() == 1 && by_hash_.begin()->first.empty(); }
  double total() const { return total_; }
  /// Microseconds. The empty hash stands for all the kernels that have none.
  const ByHash& by_hash() const { return by_hash_; }

 private:
  ByHash by_hash_;
  double total_ = 0;
};

}  // namespace spent::program
