#include "formats/interchange/unit_spellings.h"

#include <absl/strings/ascii.h>

#include <array>
#include <string>

#include "base/scan.h"
#include "base/units.h"

namespace spent::formats {
namespace {

struct Spellings {
  std::string_view words;  ///< In lower case and the singular.
  ScaledUnit unit;
};

constexpr std::array kSpellings{
    Spellings{"ns nsec nanosecond", {unit::kNanoseconds}},
    Spellings{"us \u00b5s \u03bcs usec microsecond", {unit::kMicroseconds}},
    Spellings{"ms msec millisecond", {unit::kMilliseconds}},
    Spellings{"s sec second", {unit::kSeconds}},
    Spellings{"minute", {unit::kSeconds, 60}},
    Spellings{"hr hour", {unit::kSeconds, 3600}},
    Spellings{"b byte", {unit::kBytes}},
    Spellings{"kb kib kbyte kilobyte", {unit::kBytes, 0x1p10}},
    Spellings{"mb mib mbyte megabyte", {unit::kBytes, 0x1p20}},
    Spellings{"gb gib gbyte gigabyte", {unit::kBytes, 0x1p30}},
    Spellings{"tb tib tbyte terabyte", {unit::kBytes, 0x1p40}},
    Spellings{"pb pib pbyte petabyte", {unit::kBytes, 0x1p50}},
};

}  // namespace

std::optional<ScaledUnit> unit_spelt(std::string_view text) {
  const double multiple = take_integer<unsigned>(text).value_or(1);
  const std::string lower = absl::AsciiStrToLower(std::string(text));
  const std::string singular =
      lower.size() > 2 && lower.ends_with('s') ? lower.substr(0, lower.size() - 1) : lower;
  for (const Spellings& spellings : kSpellings) {
    for (std::string_view words = spellings.words; !words.empty();) {
      if (const std::string_view word = take_word(words); word == lower || word == singular)
        return ScaledUnit{spellings.unit.name, spellings.unit.factor * multiple};
    }
  }
  return std::nullopt;
}

}  // namespace spent::formats
