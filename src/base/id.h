#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace spent {

/// An index into one kind of table. It can subscript a vector but cannot pass for another kind of index.
/// The default value means "none".
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : value_(static_cast<std::uint32_t>(index)) {}

  constexpr operator std::size_t() const { return value_; }
  explicit operator bool() const = delete;  // Index 0 is valid: ask valid().
  constexpr bool valid() const { return value_ != UINT32_MAX; }

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Id id) {
    return Hash::combine(std::move(hash), id.value_);
  }

 private:
  std::uint32_t value_ = UINT32_MAX;
};

}  // namespace spent
