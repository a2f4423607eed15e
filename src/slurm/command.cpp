#include "slurm/command.h"

#include <absl/strings/str_join.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "base/environment.h"
#include "base/lines.h"
#include "base/pipe.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::slurm {
namespace {

std::vector<std::string> plain_environment() {
  std::vector<std::string> variables = {"SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0", "TZ=UTC0"};
  constexpr std::string_view kDropped[] = {
      "SLURM_TIME_FORMAT=", "SLURM_BITSTR_LEN=", "TZ=", "SACCT_", "SQUEUE_", "SINFO_", "SSTAT_", "SSHARE_",
      "SCONTROL_"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (std::ranges::none_of(kDropped, [&](std::string_view start) { return variable.starts_with(start); }))
      variables.emplace_back(variable);
  }
  return variables;
}

/// Returns 0, or the cause of its failure.
int spawn(pid_t& child, const std::vector<std::string>& command, const Pipe& out, const Pipe& errors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, out.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writer(), STDERR_FILENO);
  const int cause = ::posix_spawnp(&child, command.front().c_str(), &actions, nullptr,
                                   pointers_to(command).data(), pointers_to(plain_environment()).data());
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

/// False if both were silent for too long.
bool drain(std::array<pollfd, 2> ends, const std::array<std::string*, 2>& texts,
           std::chrono::milliseconds patience) {
  std::array<char, 1 << 16> block{};
  while (ends[0].fd >= 0 || ends[1].fd >= 0) {
    if (TEMP_FAILURE_RETRY(::poll(ends.data(), ends.size(), static_cast<int>(patience.count()))) <= 0)
      return false;
    for (std::size_t at = 0; at < ends.size(); ++at) {
      if (ends[at].revents == 0) continue;
      const auto size = TEMP_FAILURE_RETRY(::read(ends[at].fd, block.data(), block.size()));
      if (size > 0) {
        texts[at]->append(block.data(), static_cast<std::size_t>(size));
      } else {
        ends[at].fd = -1;
      }
    }
  }
  return true;
}

/// Slurm's last line has the cause, and those before it how it came about.
std::string last_complaint(std::string_view errors, const std::string& program) {
  errors = trim(errors);
  errors.remove_prefix(errors.rfind('\n') + 1);
  for (const std::string& label : {program + ": ", std::string("error: "), std::string("fatal: ")})
    take_prefix(errors, label);
  constexpr std::size_t kLongest = 300;
  return errors.empty() ? "it gave no reason" : elide_end(visible(to_utf8(errors)), kLongest);
}

}  // namespace

Reply ask(const std::vector<std::string>& command, std::chrono::seconds patience) {
  Pipe out;
  Pipe errors;
  pid_t child = 0;
  if (const int cause = spawn(child, command, out, errors); cause != 0)
    return {cause == ENOENT ? Reply::End::not_installed : Reply::End::failed, "",
            cause == ENOENT ? "it is not on the PATH" : std::strerror(cause)};
  out.close_writer();
  errors.close_writer();
  Reply reply;
  std::string said;
  const bool in_time =
      drain({{{out.reader(), POLLIN, 0}, {errors.reader(), POLLIN, 0}}}, {&reply.out, &said}, patience);
  if (!in_time) ::kill(child, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  if (!in_time)
    return {Reply::End::timed_out, std::move(reply.out),
            fmt::format("it gave no answer in {} seconds", patience.count())};
  if (status != 0) reply.end = Reply::End::failed;
  if (status != 0 || contains(said, "error"))
    reply.complaint = last_complaint(said.empty() ? reply.out : said, command.front());
  return reply;
}

std::vector<std::vector<std::string_view>> rows_of(std::string_view text, std::size_t columns) {
  std::vector<std::vector<std::string_view>> rows;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (std::cmp_less(std::ranges::count(line, '|') + 1, columns)) continue;
    std::vector<std::string_view>& row = rows.emplace_back();
    while (row.size() + 1 < columns) row.push_back(take_until(line, '|'));
    row.push_back(line);
  }
  return rows;
}

void add_list(std::vector<std::string>& command, std::string_view option,
              const std::vector<std::string>& values) {
  if (!values.empty()) command.push_back(std::string(option) + absl::StrJoin(values, ","));
}

}  // namespace spent::slurm
