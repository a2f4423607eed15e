#include "formats/accelerate/log_line.h"

#include <array>
#include <utility>

#include "base/scan.h"
#include "base/text.h"

namespace spent::formats::accelerate {
namespace {

constexpr std::string_view kExec = "exec:";

/// Micro comes as the micro sign, as Greek mu, in Latin-1, and as what an ASCII locale makes of it.
constexpr std::array<std::pair<std::string_view, double>, 11> kMicrosecondsIn{{{"s", 1e6},
                                                                               {"ms", 1e3},
                                                                               {"\u00b5s", 1},
                                                                               {"\u03bcs", 1},
                                                                               {"\xb5s", 1},
                                                                               {"us", 1},
                                                                               {"?s", 1},
                                                                               {"ns", 1e-3},
                                                                               {"ps", 1e-6},
                                                                               {"fs", 1e-9},
                                                                               {"ks", 1e9}}};

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

/// "106.042 µs (wall)", with `clock` as "(wall)".
std::optional<double> parse_time(std::string_view field, std::string_view clock) {
  constexpr double kLongest = 1e12;
  const auto number = parse_number(take_word(field));
  const std::string_view unit = take_word(field);
  if (!number || *number < 0 || *number > kLongest || trim(field) != clock) return std::nullopt;
  for (const auto& [name, microseconds] : kMicrosecondsIn) {
    if (unit == name) return *number * microseconds;
  }
  return std::nullopt;
}

std::optional<KernelRun> parse_kernel_run(std::string_view text) {
  KernelRun run;
  run.name = take_word(text);
  text = trim(text);
  const bool launched = take_prefix(text, "<<<");
  if (launched) {
    run.launch = trim(take_until(text, '>'));
    if (!take_prefix(text, ">>")) return std::nullopt;
  }
  const auto wall = parse_time(take_until(text, ','), "(wall)");
  const auto cpu = parse_time(take_until(text, ','), "(cpu)");
  run.gpu = parse_time(text, "(gpu)");
  if (!wall || !cpu || (launched && !run.gpu)) return std::nullopt;
  run.wall = *wall;
  run.cpu = *cpu;
  return run;
}

}  // namespace

std::optional<LogLine> parse_log_line(std::string_view line) {
  skip_blanks(line);
  if (!take_prefix(line, "[")) return std::nullopt;
  skip_blanks(line);
  const auto seconds = take_number(line);
  if (!seconds || !take_prefix(line, "]")) return std::nullopt;
  skip_blanks(line);
  // What follows a literal of one element, which may also start a line.
  if (line.starts_with(')') || line.starts_with(',') || line.starts_with('{')) return std::nullopt;
  return LogLine{*seconds, line};
}

bool reports_kernel_time(const LogLine& line) {
  std::string_view text = line.message;
  if (!take_prefix(text, kExec)) return false;
  take_word(text);
  text = trim(text);
  return text.starts_with('<') || (!text.empty() && is_digit(text.front())) || contains(text, "(wall)");
}

std::optional<KernelRun> read_kernel_run(const LogLine& line, std::uint64_t number,
                                         Diagnostics& diagnostics) {
  if (!reports_kernel_time(line)) return std::nullopt;
  auto run = parse_kernel_run(line.message.substr(kExec.size()));
  if (!run) {
    diagnostics.damage(number,
                       "expected a kernel's times, as in \"exec: map 1.2 ms (wall), 3.4 ms (cpu)\", "
                       "but found " +
                           excerpt(line.message));
  }
  return run;
}

}  // namespace spent::formats::accelerate
