#include "formats/accelerate/log_line.h"

#include <array>
#include <cmath>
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

/// Version 1.4 prints the CPU time before "(wall)" and the wall time before "(cpu)". The speedup, which is
/// CPU over wall time in every version, tells.
bool are_swapped(double wall, double cpu, double speedup) {
  constexpr double kRounding = 0.005;
  const double misfit = std::abs(cpu / wall - speedup);
  return misfit > kRounding && std::abs(wall / cpu - speedup) < misfit;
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
  const bool has_third_field = contains(text, ",");
  const auto cpu = parse_time(take_until(text, ','), "(cpu)");
  run.gpu = parse_time(text, "(gpu)");
  if (!wall || !cpu || (launched && !run.gpu)) return std::nullopt;
  run.wall = *wall;
  run.cpu = *cpu;
  if (run.gpu || !has_third_field) return run;
  const std::string_view speedup = take_word(text);
  if (take_word(text) != "x") return std::nullopt;  // Cut, so the order of the times is unknown.
  // A time of 0 gives "Infinity" or "NaN".
  if (speedup == "Infinity" ? run.cpu == 0
                            : are_swapped(run.wall, run.cpu, parse_number(speedup).value_or(NAN)))
    std::swap(run.wall, run.cpu);
  return run;
}

/// The next "[" at or after `from` that opens the time of an "exec:" message; the line's size if none does.
std::size_t find_exec_message(std::string_view line, std::size_t from) {
  for (from = line.find('[', from); from != std::string_view::npos; from = line.find('[', from + 1)) {
    const auto logged = parse_log_line(line.substr(from));
    if (logged && logged->message.starts_with(kExec)) return from;
  }
  return line.size();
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

void read_kernel_runs(std::string_view line, std::uint64_t number, Diagnostics& diagnostics,
                      const std::function<void(const KernelRun&)>& add) {
  for (std::size_t start = find_exec_message(line, 0); start < line.size();) {
    const std::size_t end = find_exec_message(line, start + 1);
    const auto logged = parse_log_line(line.substr(start, end - start));
    start = end;
    if (!logged || !reports_kernel_time(*logged)) continue;
    if (auto run = parse_kernel_run(logged->message.substr(kExec.size()))) {
      run->logged_seconds = logged->seconds;
      add(*run);
    } else {
      diagnostics.damage(number,
                         "expected a kernel's times, as in \"exec: map 1.2 ms (wall), 2.4 ms (cpu), 2.00 x "
                         "speedup\", but found " +
                             excerpt(logged->message));
    }
  }
}

}  // namespace spent::formats::accelerate
