#include "record/programs.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/environment.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::record {
namespace {

bool is_launcher(std::string_view word) {
  constexpr std::array<std::string_view, 9> kLaunchers = {"env",     "nice",    "nohup",  "time",  "timeout",
                                                          "taskset", "numactl", "stdbuf", "ionice"};
  return std::ranges::find(kLaunchers, base_name(word)) != kLaunchers.end();
}

bool is_executable(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0;
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& word) {
  if (contains(word, "/")) return is_executable(word) ? std::optional(word) : std::nullopt;
  const std::string path = variable_if_set("PATH").value_or("/usr/bin:/bin");
  for (std::string_view folders = path; !folders.empty();) {
    const std::string_view folder = take_until(folders, ':');
    std::filesystem::path file = std::filesystem::path(folder.empty() ? "." : folder) / word;
    if (is_executable(file)) return file;
  }
  return std::nullopt;
}

Words with_interpreter(const Words& command) {
  const auto program = command.begin() + program_position(command);
  const std::optional<std::filesystem::path> file = find_program(*program);
  if (!file) return command;
  std::array<char, 256> head{};  // As much as Linux reads.
  std::ifstream(*file, std::ios::binary).read(head.data(), head.size() - 1);
  std::string_view text = head.data();
  if (!take_prefix(text, "#!")) return command;

  Words expanded(command.begin(), program);
  for (std::string_view line = trim(take_until(text, '\n')); !line.empty();) {
    const std::string_view word = take_word(line);
    if (word != "-S") expanded.emplace_back(word);  // It asks env to split the line, as is done here.
  }
  expanded.push_back(*file);
  expanded.insert(expanded.end(), program + 1, command.end());
  return expanded;
}

std::size_t program_position(const Words& command) {
  if (!is_launcher(command.front())) return 0;
  const auto program = std::ranges::find_if(
      command, [](const std::string& word) { return !is_launcher(word) && find_program(word); });
  return program == command.end() ? 0 : static_cast<std::size_t>(program - command.begin());
}

}  // namespace spent::record
