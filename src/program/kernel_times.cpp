#include "program/kernel_times.h"

namespace spent::program {

HashedName split_hash(std::string_view text) {
  constexpr std::size_t kDigits = 64;
  if (text.size() <= kDigits + 1 || text[text.size() - kDigits - 1] != '_') return {text, {}};
  const std::string_view hash = text.substr(text.size() - kDigits);
  if (hash.find_first_not_of("0123456789abcdef") != std::string_view::npos) return {text, {}};
  return {text.substr(0, text.size() - kDigits - 1), hash};
}

void KernelTimes::add(std::string_view kernel, double microseconds) {
  by_hash_[std::string(split_hash(kernel).hash)] += microseconds;
  total_ += microseconds;
}

}  // namespace spent::program
