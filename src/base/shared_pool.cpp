#include "base/shared_pool.h"

#include <new>

#include "base/prefetch.h"
#include "base/string_pool.h"

namespace spent {

SharedPool::SharedPool() {
  constexpr std::size_t kFirstSlots = 256;
  table_ = &tables_.emplace_back(kFirstSlots);
}

SharedPool::Lookup SharedPool::find(std::string_view text) const {
  Lookup lookup{text};
  hash_and_fetch_slot(lookup);
  number(lookup);
  return lookup;
}

void SharedPool::hash_and_fetch_slot(Lookup& lookup) const {
  lookup.hash = static_cast<std::uint32_t>(TextHash()(lookup.text));
  const Table& table = *table_;
  __builtin_prefetch(&table[lookup.hash & (table.size() - 1)]);
}

void SharedPool::fetch_entry(const Lookup& lookup) const {
  const Table& table = *table_;
  for (std::size_t at = lookup.hash;; ++at) {
    const Slot& slot = table[at & (table.size() - 1)];
    const Entry* const entry = slot.entry;
    if (entry == nullptr) return;
    if (slot.hash == lookup.hash) return prefetch_bytes(entry, sizeof(Entry) + lookup.text.size());
  }
}

void SharedPool::number(Lookup& lookup) const {
  if (const Entry* entry = entry_of(lookup)) lookup.number = entry->number;
}

std::uint32_t SharedPool::add(const Lookup& lookup) {
  if (lookup.number) return *lookup.number;
  if (const Entry* entry = entry_of(lookup)) return entry->number;

  if (const Table& full = tables_.back(); size_ >= full.size() / 4 * 3) {
    Table& larger = tables_.emplace_back(2 * full.size());
    for (const Slot& slot : full) {
      if (const Entry* entry = slot.entry) insert(larger, entry, slot.hash);
    }
    table_ = &larger;
  }
  const std::string_view text = lookup.text;
  auto* const entry = new (entries_.allocate(sizeof(Entry) + text.size(), alignof(Entry)))
      Entry{static_cast<std::uint32_t>(text.size()), size_};
  text.copy(reinterpret_cast<char*>(entry + 1), text.size());
  insert(tables_.back(), entry, lookup.hash);
  bytes_ += text.size();
  return size_++;
}

const SharedPool::Entry* SharedPool::entry_of(const Lookup& lookup) const {
  const Table& table = *table_;
  for (std::size_t at = lookup.hash;; ++at) {
    const Slot& slot = table[at & (table.size() - 1)];
    const Entry* const entry = slot.entry;
    if (entry == nullptr) return nullptr;
    if (slot.hash == lookup.hash &&
        std::string_view(reinterpret_cast<const char*>(entry + 1), entry->size) == lookup.text)
      return entry;
  }
}

void SharedPool::insert(Table& table, const Entry* entry, std::uint32_t hash) {
  const std::size_t mask = table.size() - 1;
  std::size_t at = hash & mask;
  while (table[at].entry != nullptr) at = (at + 1) & mask;
  table[at].hash = hash;
  table[at].entry.store(entry, std::memory_order_release);
}

}  // namespace spent
