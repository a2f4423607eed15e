#include "base/string_pool.h"

#include "base/text.h"

namespace spent {

std::uint32_t StringPool::intern(std::string_view text) {
  if (const auto found = index_.find(text); found != index_.end()) return found->second;
  const auto number = static_cast<std::uint32_t>(strings_.size());
  index_.emplace(strings_.emplace_back(text), number);
  return number;
}

std::string_view StringPool::store_utf8(std::string_view text) {
  return strings_[is_utf8(text) ? intern(text) : intern(to_utf8(text))];
}

}  // namespace spent
