#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

/// Asking Slurm, through its own commands.
namespace spent::slurm {

/// For what an answer can do without.
constexpr std::chrono::seconds kBriefWait{3};

struct Reply {
  enum class End : std::uint8_t { done, failed, not_installed, timed_out };

  End end = End::done;
  std::string out;
  std::string complaint;  ///< What it said of its failure, as one visible line.

  bool ok() const { return end == End::done; }
};

/// Runs a command from the PATH, with no shell, and stops it if it is silent for longer than `patience`.
/// Whatever the user's settings, it writes times as Unix seconds and reads them as UTC.
Reply ask(const std::vector<std::string>& command, std::chrono::seconds patience = kBriefWait);

/// The lines of a reply, divided at `|`. The last of the `columns` takes the rest; shorter lines are left
/// out.
std::vector<std::vector<std::string_view>> rows_of(std::string_view text, std::size_t columns);

/// Adds `option` and the values, joined by commas, as one word; nothing if there are none.
void add_list(std::vector<std::string>& command, std::string_view option,
              const std::vector<std::string>& values);

}  // namespace spent::slurm
