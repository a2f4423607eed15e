#include "base/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "base/scan.h"

namespace spent {
namespace {

/// A symbol refers back to its own parts ("S3_", "T_"), and those to earlier ones, so a short symbol can
/// stand for a name of exponential length. This bounds how often any part can be repeated.
double most_repetitions(std::string_view symbol) {
  std::map<std::string_view, double> uses;
  for (std::size_t start = 0; start < symbol.size(); ++start) {
    if (symbol[start] != 'S' && symbol[start] != 'T') continue;
    std::size_t end = start + 1;
    const auto is_base36 = [](char c) { return is_digit(c) || (c >= 'A' && c <= 'Z'); };
    while (end < symbol.size() && is_base36(symbol[end])) ++end;
    if (end < symbol.size() && symbol[end] == '_') ++uses[symbol.substr(start, end - start)];
  }
  double repetitions = 1;
  for (const auto& [reference, count] : uses) repetitions *= count + 1;
  return repetitions;
}

}  // namespace

std::string demangled(std::string_view symbol) {
  constexpr std::size_t kLongestSymbol = 1024;  // The demangler's own limit.
  constexpr double kMostRepetitions = 1 << 20;

  // macOS puts one more underscore before every symbol.
  const std::string_view unprefixed = symbol.starts_with("__Z") ? symbol.substr(1) : symbol;
  if (!unprefixed.starts_with("_Z") || symbol.size() > kLongestSymbol) return std::string(symbol);
  const std::string mangled(unprefixed.substr(0, unprefixed.find('@')));
  if (most_repetitions(mangled) > kMostRepetitions) return std::string(symbol);

  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? std::string(name.get()).append(unprefixed.substr(mangled.size())) : std::string(symbol);
}

}  // namespace spent
