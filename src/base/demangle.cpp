#include "base/demangle.h"

#include <cxxabi.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>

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

std::optional<std::string> cpp_name(const std::string& symbol) {
  constexpr double kMostRepetitions = 1 << 20;
  // macOS puts one more underscore before every symbol.
  const std::string mangled = symbol.substr(symbol.starts_with("__Z") ? 1 : 0);
  if (!mangled.starts_with("_Z") || most_repetitions(mangled) > kMostRepetitions) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? std::optional<std::string>(name.get()) : std::nullopt;
}

/// A module's procedure, as gfortran, Intel's compilers and flang name it. What follows a dot marks a part or
/// copy of it, such as "._omp_fn.0". "dgemm_" stays, since C has such names too.
std::optional<std::string> fortran_name(const std::string& symbol) {
  if (!contains(symbol, "_MOD_") && !contains(symbol, "_mp_") && !symbol.starts_with("_QM"))
    return std::nullopt;
  static const std::array<RE2, 3> kSpellings{R"(_?__([a-z]\w*?)_MOD_(\w+)(\..*)?)",
                                             R"(([a-z][a-z0-9_]*?)_mp_([a-z][a-z0-9_]*)_(\..*)?)",
                                             R"(_QM([a-z][a-z0-9_]*)P([a-z][a-z0-9_]*)(\..*)?)"};
  std::string module;
  std::string procedure;
  std::string part;
  for (const RE2& spelling : kSpellings) {
    if (RE2::FullMatch(symbol, spelling, &module, &procedure, &part)) return module + "::" + procedure + part;
  }
  return std::nullopt;
}

/// What follows a "Z" that starts with a digit: "3T" is (,,) and "2H" is (#,#).
std::optional<std::string> take_tuple(std::string_view& text) {
  const auto size = take_integer<std::uint8_t>(text);
  if (!size) return std::nullopt;
  const std::string commas(std::max(*size - 1, 0), ',');
  if (take_prefix(text, "T")) return "(" + commas + ")";
  return take_prefix(text, "H") ? std::optional("(#" + commas + "#)") : std::nullopt;
}

/// What follows a "z" that starts with a digit: "3bbU" is U+03BB.
std::optional<std::string> take_code_point(std::string_view& text) {
  const auto code = take_integer<std::int32_t>(text, 16);
  if (!code || !utf8proc_codepoint_valid(*code) || !take_prefix(text, "U")) return std::nullopt;
  std::array<utf8proc_uint8_t, 4> bytes{};
  return std::string(bytes.begin(), bytes.begin() + utf8proc_encode_char(*code, bytes.data()));
}

/// GHC spells all but letters and digits as "z" or "Z" and a code.
std::optional<std::string> z_decoded(std::string_view text) {
  constexpr std::string_view kCodes =
      "ZL( ZR) ZM[ ZN] ZC: ZZZ zzz za& zb| zc^ zd$ ze= zg> zh# zi. zl< zm- zn! zp+ "
      "zq' zr\\ zs/ zt* zu_ zv% ";
  std::string plain;
  while (!text.empty()) {
    const char first = text.front();
    std::optional<std::string> next;
    if (first != 'z' && first != 'Z') {
      next.emplace(1, first);
      text.remove_prefix(1);
    } else if (text.size() > 1 && is_digit(text[1])) {
      text.remove_prefix(1);
      next = first == 'Z' ? take_tuple(text) : take_code_point(text);
    } else {
      for (std::string_view codes = kCodes; !next && !codes.empty();) {
        const std::string_view code = take_word(codes);
        if (!code.empty() && take_prefix(text, code.substr(0, 2))) next.emplace(code.substr(2));
      }
    }
    if (!next) return std::nullopt;
    plain += *next;
  }
  return plain;
}

/// "base_GHCziList_zdwlenAcc_info" is GHC.List.$wlenAcc: a package, unless it is the program's own, a module,
/// a name and the kind of code.
std::optional<std::string> haskell_name(const std::string& symbol) {
  if (!contains(symbol, "_info") && !contains(symbol, "_slow") && !contains(symbol, "_entry"))
    return std::nullopt;
  static const RE2 kSpelling(
      R"(_?(?:([[:alnum:]]+)_)??([A-Z][[:alnum:]]*)_([[:alnum:]]+)(?:_con)?_(?:info|slow|entry)(?:\$def)?)");
  // C has names of this shape too, such as MPI_Comm_get_info, so one must show a sign of GHC.
  static const RE2 kSign("^_?(Main|ZCMain|base)_|zi[A-Z]|zm[0-9]|_(zd|Z[CLM])");
  std::string package;
  std::string module;
  std::string name;
  if (!RE2::FullMatch(symbol, kSpelling, &package, &module, &name) || !RE2::PartialMatch(symbol, kSign))
    return std::nullopt;
  return z_decoded(module + "zi" + name);
}

}  // namespace

std::string demangled(std::string_view symbol) {
  constexpr std::size_t kLongestSymbol = 1024;  // The C++ demangler's own limit.
  if (symbol.size() > kLongestSymbol || !contains(symbol, "_")) return std::string(symbol);
  const std::string mangled(symbol.substr(0, symbol.find('@')));
  for (const auto decode : {cpp_name, fortran_name, haskell_name}) {
    if (auto name = decode(mangled)) return name->append(symbol.substr(mangled.size()));
  }
  return std::string(symbol);
}

}  // namespace spent
