#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace spent::cli {

/// An option or argument as data, so that one file alone includes CLI11, and the manual page and the
/// shell completions come from the same list as --help.
struct Option {
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, std::size_t*, double*,
                              std::optional<std::size_t>*, std::optional<double>*>;

  std::string names;  ///< "-n,--rows"; without a dash it is positional, and required unless `optional`.
  Target target;
  std::string value;  ///< The value's name in help: FILE and DIR are completed as such. Empty for a flag.
  std::string help;
  std::vector<std::string> choices;
  bool optional = false;
};
using Options = std::vector<Option>;

struct Description {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual Description describe() const = 0;
  /// Adds options that point at this object's members.
  virtual void declare(Options& options) = 0;
  /// Returns the exit status. Throws UsageError (status 2) or Error (status 1).
  virtual int run() = 0;
};
using Commands = std::vector<std::unique_ptr<Command>>;

/// Every command. The first is the summary, which runs when none is named.
Commands all_commands();

// Each folder adds its own, in its commands.cpp.
void add_profile_commands(Commands& commands);
void add_explore_commands(Commands& commands);
void add_report_commands(Commands& commands);
void add_diff_commands(Commands& commands);
void add_jobs_commands(Commands& commands);
void add_normalise_commands(Commands& commands);
void add_program_commands(Commands& commands);
void add_record_commands(Commands& commands);

}  // namespace spent::cli
