#include "record/proc_files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/scan.h"
#include "record/files.h"

namespace spent::record {
namespace {

double take_figure(std::string_view& text) { return parse_number(take_word(text)).value_or(0); }

/// Finer than the ticks of the stat file.
double exact_cpu(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

}  // namespace

std::optional<ProcessStatus> status_of(pid_t process) {
  const std::string text = bytes_of(fmt::format("/proc/{}/stat", process));
  const std::size_t open = text.find('(');
  const std::size_t close = text.rfind(')');
  if (open == std::string::npos || close == std::string::npos) return std::nullopt;
  std::string_view rest = std::string_view(text).substr(close + 1);
  const std::string_view state = take_word(rest);
  std::array<double, 25> field{};  // Numbered as in proc(5).
  for (std::size_t number = 4; number < field.size(); ++number) field[number] = take_figure(rest);
  const double tick = 1e6 / static_cast<double>(::sysconf(_SC_CLK_TCK));
  return ProcessStatus{.title = text.substr(open + 1, close - open - 1),
                       .ended = state == "Z" && field[20] <= 1,
                       .parent = static_cast<pid_t>(field[4]),
                       .group = static_cast<pid_t>(field[5]),
                       .born = static_cast<std::int64_t>(field[22]),
                       .cpu = std::max(exact_cpu(process), (field[14] + field[15]) * tick),
                       .children_cpu = (field[16] + field[17]) * tick,
                       .resident = field[24] * static_cast<double>(::sysconf(_SC_PAGESIZE))};
}

Traffic traffic_of(pid_t process) {
  const std::string text = bytes_of(fmt::format("/proc/{}/io", process));
  Traffic traffic;
  for (std::string_view rest = text; !trim(rest).empty();) {
    const std::string_view key = take_word(rest);
    const double bytes = take_figure(rest);
    if (key == "rchar:") traffic.read = bytes;
    if (key == "wchar:") traffic.written = bytes;
  }
  return traffic;
}

std::map<pid_t, ThreadTimes> threads_of(pid_t process) {
  std::map<pid_t, ThreadTimes> threads;
  const std::string folder = fmt::format("/proc/{}/task", process);
  for (const pid_t thread : numbered_entries(folder)) {
    const std::string text = bytes_of(fmt::format("{}/{}/schedstat", folder, thread));
    std::string_view rest = text;
    if (!rest.empty()) threads[thread] = {.cpu = take_figure(rest) / 1e3, .queued = take_figure(rest) / 1e3};
  }
  return threads;
}

std::string link_of(pid_t process, const char* name) {
  std::error_code ignored;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/{}", process, name), ignored);
}

}  // namespace spent::record
