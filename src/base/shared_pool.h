#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <vector>

namespace spent {

/// Numbers long texts that recur, such as whole stacks, by their bytes. Comparing those takes longer than the
/// rest of a merge, so ChunkWorker::parse() may call find() on any thread while merge() calls add().
class SharedPool {
 public:
  struct Lookup {
    std::string_view text;
    std::uint32_t hash = 0;
    /// Also empty if the text was being added meanwhile.
    std::optional<std::uint32_t> number;
  };

  SharedPool();

  Lookup find(std::string_view text) const;
  /// Does find() for the text of each item's lookup. It goes over them in stages, so that their cache misses
  /// overlap.
  template <class Items, class Item>
  void find_all(Items& items, Lookup Item::*lookup) const {
    for (Item& item : items) hash_and_fetch_slot(item.*lookup);
    for (const Item& item : items) fetch_entry(item.*lookup);
    for (Item& item : items) number(item.*lookup);
  }
  /// The text's number; they count up from 0. For one thread at a time.
  std::uint32_t add(const Lookup& lookup);
  /// Of all the texts. For the thread that adds.
  std::size_t bytes() const { return bytes_; }

 private:
  /// Its text follows it in memory.
  struct Entry {
    std::uint32_t size;
    std::uint32_t number;
  };
  /// Written once, `entry` last.
  struct Slot {
    std::atomic<const Entry*> entry = nullptr;
    std::uint32_t hash = 0;
  };
  using Table = std::vector<Slot>;

  void hash_and_fetch_slot(Lookup& lookup) const;
  void fetch_entry(const Lookup& lookup) const;
  void number(Lookup& lookup) const;
  const Entry* entry_of(const Lookup& lookup) const;
  static void insert(Table& table, const Entry* entry, std::uint32_t hash);

  std::pmr::monotonic_buffer_resource entries_;
  std::deque<Table> tables_;  ///< The outgrown ones stay, since another thread may be searching one.
  std::uint32_t size_ = 0;
  std::size_t bytes_ = 0;
  alignas(128) std::atomic<const Table*> table_;  ///< The last of tables_, away from what add() writes.
};

}  // namespace spent
