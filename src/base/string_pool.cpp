#include "base/string_pool.h"

#include <algorithm>

#include "base/text.h"

namespace spent {

std::uint32_t StringPool::intern(std::string_view text) {
  const Key key{text, static_cast<std::uint32_t>(TextHash()(text)), static_cast<std::uint32_t>(size())};
  if (const auto found = index_.find(key); found != index_.end()) return found->number;
  index_.insert({strings_.emplace_back(copy(key.text)), key.hash, key.number});
  return key.number;
}

std::string_view StringPool::copy(std::string_view text) {
  const std::size_t needed = text.size() + 1;  // So that an empty string has an address of its own.
  if (needed > room_.size()) {
    // Blocks start small, since a file may hold thousands of tiny profiles.
    const std::size_t size = std::max(needed, std::size_t{256} << std::min<std::size_t>(blocks_.size(), 8));
    room_ = {blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get(), size};
  }
  const std::string_view stored(room_.data(), text.copy(room_.data(), text.size()));
  room_ = room_.subspan(needed);
  return stored;
}

std::string_view StringPool::store_utf8(std::string_view text) {
  return strings_[is_utf8(text) ? intern(text) : intern(to_utf8(text))];
}

}  // namespace spent
