#pragma once

#include "cli/profile/profile_options.h"

namespace spent::cli {

/// A command that reads one profile and answers with a table.
class ProfileCommand : public Command {
 public:
  void declare(Options& options) final;
  int run() final;

 protected:
  struct Answer {
    const analysis::ChosenProfile& chosen;
    const profile::Profile& profile;
    const profile::Metric& metric;
    Output& out;
    views::TableFormat format;
    views::Terminal terminal;

    bool for_terminal() const { return format == views::TableFormat::table; }
    /// As JSON, the rows stand under `key`, beside the metric and any `more`.
    void write(std::string_view key, const views::Table& table, const Value::Object& more = {}) const;
  };

  /// The command's own options, which come before the shared ones.
  virtual void declare_own(Options& options) = 0;
  /// May refuse the files before they are read.
  virtual void check_paths(const std::vector<std::string>& /*paths*/) const {}
  /// The grouping, if the command needs nothing of a profile but the costs by it.
  virtual std::optional<profile::Grouping> only_table() const { return std::nullopt; }
  /// May change what was read, before a run is chosen and filtered.
  virtual void amend(formats::Contents& /*contents*/, const InputOptions& /*input*/) {}
  virtual void answer(const Answer& answer) = 0;

 private:
  std::vector<std::string> paths_;
  std::string format_;
  ProfileOptions shared_;
};

std::unique_ptr<Command> make_top_command();
std::unique_ptr<Command> make_tree_command();
std::unique_ptr<Command> make_callers_command();
std::unique_ptr<Command> make_source_command();
std::unique_ptr<Command> make_events_command();
std::unique_ptr<Command> make_export_command();

}  // namespace spent::cli
