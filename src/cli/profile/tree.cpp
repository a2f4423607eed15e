#include "cli/profile/profile_command.h"
#include "views/profile/columns.h"
#include "views/profile/tree_table.h"

namespace spent::cli {
namespace {

class TreeCommand final : public ProfileCommand {
 public:
  Description describe() const override {
    return {"tree",
            "The call tree, from the top or inverted",
            {"spent tree Main.prof --depth 4", "spent tree Rprof.out --inverted --min 5"}};
  }

 private:
  static constexpr double kLeastPercentForPeople = 1;

  void declare_own(Options& options) override {
    options.push_back(
        {"--inverted", &inverted_, "", "Start from the functions that were running, and show their callers"});
    options.push_back({"--depth", &depth_, "N", "Levels to show (default: all)"});
    options.push_back(
        {"--min", &least_percent_, "PERCENT", "Leave out smaller branches (default 1; in JSON and CSV, 0)"});
  }

  void answer(const Answer& answer) override {
    const bool for_people = answer.for_terminal() || answer.format == views::TableFormat::markdown;
    const double least = least_percent_.value_or(for_people ? kLeastPercentForPeople : 0);
    const std::vector<profile::TreeNode> nodes =
        call_tree(answer.profile, answer.metric, {inverted_, depth_, least / 100});
    const bool estimated = tree_is_estimated(answer.metric, inverted_);
    answer.write("nodes", views::tree_table(answer.profile, answer.metric, nodes, inverted_),
                 {{"estimated", estimated}});
    if (!answer.for_terminal()) return;
    if (!least_percent_)
      views::print_note(answer.out, answer.terminal, "Branches under 1% are left out; --min 0 shows all.");
    if (estimated) views::print_estimate_note(answer.out, answer.terminal);
  }

  bool inverted_ = false;
  std::size_t depth_ = 0;
  std::optional<double> least_percent_;
};

}  // namespace

std::unique_ptr<Command> make_tree_command() { return std::make_unique<TreeCommand>(); }

}  // namespace spent::cli
