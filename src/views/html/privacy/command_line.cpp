#include "views/html/privacy/command_line.h"

#include <re2/re2.h>

#include <utility>

#include "base/scan.h"

namespace spent::views::html {
namespace {

bool fits(std::string_view word, const RE2& pattern) { return RE2::FullMatch(word, pattern); }

/// Of an option or a variable whose value is a credential, a person or a machine.
bool is_private_name(std::string_view name) {
  static const RE2 kName{
      R"((?i).*(pass|pw|secret|token|key|auth|cred|cookie|session|sign|cert|salt|bearer|jwt|otp|pin|code|)"
      R"(licen[cs]e|login|user|mail|account|host|server|nodelist|addr|url|uri|dsn|conn|hook|pat\b).*|-[puwa])"};
  return fits(name, kName);
}

bool is_harmless(std::string_view word) {
  static const RE2 kNumber{R"([-+]?\d{1,9}(\.\d{1,9})?([eE][-+]?\d{1,3}|[kKmMgGs%])?)"};
  static const RE2 kPath{R"([\pL\w./~+-]+)"};
  // A wide range stands in for \pL, whose repeats would make too large an automaton.
  static const RE2 kFromFolder{R"((\.{0,2}|~)(/[\x{C0}-\x{FFFF}\w.-]{1,24})+/?)"};
  static const RE2 kCommonWord{
      R"(env|time|nice|srun|mpirun|mpiexec|perf|record|valgrind|python[\d.]*|Rscript|R|node|java|julia|bash|sh|)"
      R"(run|exec|bench|test|\+RTS|--?|\.)"};
  return fits(word, kNumber) || fits(word, kCommonWord) || fits(word, kFromFolder) ||
         (fits(word, kPath) && has_known_extension(word));
}

}  // namespace

bool has_known_extension(std::string_view word) {
  static const RE2 kExtension{
      R"((?i)\.(r|rmd|qmd|hs|lhs|fut|py|ipynb|c|h|cc|cpp|hpp|cu|f|f90|js|mjs|ts|go|rs|jl|jar|sh|csv|tsv|txt|)"
      R"(json|ya?ml|toml|rds|rda|rdata|data?|in|out|log|prof|hp|eventlog|folded|h5|nc|npy|parquet|gz|zst)$)"};
  return RE2::PartialMatch(word, kExtension);
}

std::string CommandFilter::next(std::string_view word) {
  static const RE2 kAssignment{
      R"(((?:--[a-zA-Z][\w.-]{0,40}|-[A-Z]?[a-z][a-z._-]{0,40}|[A-Z_][A-Z\d_]{0,40}|[a-z][a-z._]{0,40}))=([^=].*))"};
  static const RE2 kProgram{R"([\pL\w./~+\\-]+)"};
  const After after = std::exchange(after_, After::argument);
  // GHC's -p and Python's -u take no value.
  const bool may_be_value = !word.starts_with('-') && !(is_harmless(word) && has_known_extension(word));
  if (after == After::private_option || (after == After::private_letter && may_be_value))
    return value(word, after);
  // mysql's -pSECRET may have an = in it.
  if (std::string name, given; !word.starts_with("-p") && RE2::FullMatch(word, kAssignment, &name, &given)) {
    if (after == After::start) after_ = After::start;
    return name + "=" + value(given, is_private_name(name) ? After::private_option : After::long_option);
  }
  if (is_harmless(word)) return std::string(word);
  if (word.starts_with('-')) return option(word);
  return after == After::start && fits(word, kProgram) ? std::string(word) : value(word, after);
}

std::string CommandFilter::option(std::string_view word) {
  static const RE2 kLong{R"(--[a-zA-Z][a-zA-Z._-]{0,40}\d{0,2})"};
  static const RE2 kShort{R"(-[a-zA-Z]{1,3}|-[^pPuwa][a-z]?\d{1,4}(\.\d+)?[kKmMgG]?)"};
  const bool is_long = fits(word, kLong);
  if (is_private_name(word)) {
    after_ = word.size() == 2 ? After::private_letter : After::private_option;
  } else if (is_long) {
    after_ = After::long_option;
  }
  if (is_long || fits(word, kShort)) return std::string(word);
  ++withheld_;
  return std::string(word.substr(0, static_cast<unsigned char>(word[1]) < 0x80 ? 2 : 1)).append(kWithheld);
}

std::string CommandFilter::value(std::string_view word, After after) {
  static const RE2 kChoice{R"([a-z]{1,12}|TRUE|FALSE|True|False)"};
  if (after == After::long_option && (is_harmless(word) || fits(word, kChoice))) return std::string(word);
  ++withheld_;
  return std::string(kWithheld);
}

std::string CommandFilter::all(std::string_view line) {
  std::string kept;
  while (!line.empty()) {
    const std::string_view word = take_until(line, ' ');
    if (!word.empty()) kept.append(kept.empty() ? "" : " ").append(next(word));
  }
  return kept;
}

}  // namespace spent::views::html
