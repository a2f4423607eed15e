#include "formats/interchange/pstats/marshal.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace spent::formats::pstats {
namespace {

class Unmarshaller {
 public:
  Unmarshaller(std::string_view bytes, const Diagnostics& diagnostics)
      : size_(bytes.size()), rest_(bytes), diagnostics_(diagnostics) {}

  std::vector<Item> read() {
    value(0);
    if (!rest_.empty()) refuse("more follows its end; give each profile as a file of its own");
    return std::move(items_);
  }

 private:
  /// The table, a function's figures, its callers, a caller's figures, and a number.
  static constexpr int kDeepest = 4;
  static constexpr std::uint8_t kShared = 0x80;

  [[noreturn]] void refuse(std::string_view cause) const {
    diagnostics_.fail(0,
                      fmt::format("the profile cannot be read at byte {}: {}", size_ - rest_.size(), cause));
  }

  std::string_view bytes(std::size_t size) {
    if (size > rest_.size()) diagnostics_.fail(0, "the profile is truncated; copy the file again");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t little_endian(std::size_t size) {
    const std::string_view taken = bytes(size);
    std::uint64_t number = 0;
    while (size-- > 0) number = number << 8 | static_cast<std::uint8_t>(taken[size]);
    return number;
  }

  double long_integer() {
    const std::int64_t length = static_cast<std::int32_t>(little_endian(4));
    double number = 0;
    for (std::int64_t digit = 0; digit < std::abs(length); ++digit)
      number += static_cast<double>(little_endian(2)) * std::exp2(15.0 * static_cast<double>(digit));
    return length < 0 ? -number : number;
  }

  std::uint32_t earlier_value() {
    const std::uint64_t index = little_endian(4);
    if (index >= shared_.size() || items_[shared_[index]].type == Item::Type::unfinished)
      refuse("it refers to a value that has not been read");
    // Sharing a long list of callers would make a small file hold very many calls.
    if (items_[shared_[index]].parts.size() > 4) refuse("it uses one table twice");
    return shared_[index];
  }

  std::uint32_t value(int depth) {
    if (depth > kDeepest) refuse("it nests deeper than a profile does");
    const auto code = static_cast<std::uint8_t>(little_endian(1));
    const auto type = static_cast<char>(code & ~kShared);
    if (type == 'r') return earlier_value();
    const auto index = static_cast<std::uint32_t>(items_.size());
    items_.emplace_back();
    if ((code & kShared) != 0) shared_.push_back(index);
    Item item = contents(type, depth);
    items_[index] = std::move(item);
    return index;
  }

  Item contents(char type, int depth) {
    switch (type) {
      case 'i':
        return {Item::Type::number, static_cast<double>(static_cast<std::int32_t>(little_endian(4)))};
      case 'l':
        return {Item::Type::number, long_integer()};
      case 'g':
        return {Item::Type::number, std::bit_cast<double>(little_endian(8))};
      case 'z':
      case 'Z':
        return {.type = Item::Type::text, .text = bytes(little_endian(1))};
      case 'a':
      case 'A':
      case 'u':
      case 't':
      case 's':
        return {.type = Item::Type::text, .text = bytes(little_endian(4))};
      case ')':
      case '(': {
        Item tuple{Item::Type::tuple};
        for (auto left = little_endian(type == ')' ? 1 : 4); left > 0; --left)
          tuple.parts.push_back(value(depth + 1));
        return tuple;
      }
      case '{': {
        Item dictionary{Item::Type::dictionary};
        while (!rest_.starts_with('0')) {
          for (int key_then_value = 0; key_then_value < 2; ++key_then_value)
            dictionary.parts.push_back(value(depth + 1));
        }
        bytes(1);
        return dictionary;
      }
      case 'c':
        refuse("it holds a code object, as python -m profile writes; use python -m cProfile");
      default:
        refuse(fmt::format("no profile holds a value of type {:#x}", static_cast<int>(type)));
    }
  }

  std::size_t size_;
  std::string_view rest_;
  const Diagnostics& diagnostics_;
  std::vector<Item> items_;
  std::vector<std::uint32_t> shared_;
};

}  // namespace

std::vector<Item> unmarshal(std::string_view bytes, const Diagnostics& diagnostics) {
  return Unmarshaller(bytes, diagnostics).read();
}

}  // namespace spent::formats::pstats
