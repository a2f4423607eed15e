#include "cli/profile/profile_command.h"
#include "views/profile/top_table.h"

namespace spent::cli {
namespace {

class TopCommand final : public ProfileCommand {
 public:
  Description describe() const override {
    return {"top",
            "The costliest functions, lines, files or modules",
            {"spent top Rprof.out --by line --metric alloc",
             "spent top Main.prof --sort total -n 0 --format csv"}};
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"--by", &by_, "GROUP", "What a row is", {"function", "line", "file", "module"}});
    options.push_back(
        {"--sort", &sort_, "COST", "Order by its own cost, or with its callees'", {"self", "total"}});
    options.push_back({"-n,--rows", &limit_, "N", "Rows to show (default 20; 0: all)"});
  }

  void answer(const Answer& answer) override {
    const views::TopTable top(answer.profile, answer.metric, grouping(),
                              sort_ == "total" ? profile::Order::total : profile::Order::self, limit_);
    answer.write("rows", top.columns().build());
    if (!answer.for_terminal()) return;
    top.print_footer(answer.out, answer.terminal);
    if (grouping() == profile::Grouping::line && answer.profile.symbols.ranges().empty()) {
      views::print_note(answer.out, answer.terminal, answer.profile.how_to_get_lines);
    }
  }

  profile::Grouping grouping() const {
    using enum profile::Grouping;
    return by_ == "line" ? line : by_ == "file" ? file : by_ == "module" ? module : function;
  }

  std::string by_;
  std::string sort_;
  std::size_t limit_ = 20;
};

}  // namespace

std::unique_ptr<Command> make_top_command() { return std::make_unique<TopCommand>(); }

}  // namespace spent::cli
