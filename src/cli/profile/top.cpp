#include "cli/pricing/priced_command.h"
#include "views/pricing/priced_table.h"
#include "views/profile/top_table.h"

namespace spent::cli {
namespace {

class TopCommand final : public PricedCommand {
 public:
  Description describe() const override {
    return {
        "top",
        "The costliest functions, lines, files, modules or tracks",
        {"spent top Rprof.out --by line --metric alloc", "spent top Main.prof --sort total -n 0 --format csv",
         "spent top Rprof.out --by line --jobs march.sacct --job-name model --rate 0.04"}};
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"--by", &by_, "GROUP", "What a row is", {"function", "line", "file", "module", "track"}});
    options.push_back(
        {"--sort", &sort_, "COST", "Order by its own cost, or with its callees'", {"self", "total"}});
    options.push_back({"-n,--rows", &limit_, "N", "Rows to show (default 20; 0: all)"});
    declare_pricing(options);
  }

  std::optional<profile::Grouping> only_table() const override {
    return priced() ? std::nullopt : std::optional(grouping());
  }

  void answer(const Answer& answer) override {
    const views::TopTable top(answer.profile, answer.metric, grouping(), order(), limit_);
    if (const auto prices = statement(answer, grouping())) return write_priced(answer, top, *prices);
    answer.write("rows", top.columns().build());
    if (!answer.for_terminal()) return;
    top.print_footer(answer.out, answer.terminal);
    if (grouping() == profile::Grouping::line && answer.profile.symbols.ranges().empty()) {
      views::print_note(answer.out, answer.terminal, answer.profile.how_to_get_lines);
    }
  }

  void write_priced(const Answer& answer, const views::TopTable& top,
                    const views::pricing::Statement& prices) const {
    print_headline(answer.out, answer.terminal, answer.format, prices);
    answer.write("rows", priced_table(top.columns().build(), top.rows(), order(), prices, answer.format),
                 {{"bill", prices.to_value(core_hours_of(prices, top.rows()))}});
    print_notes(answer.out, answer.terminal, answer.format, prices);
  }

  profile::Order order() const { return order_named(sort_); }
  profile::Grouping grouping() const { return grouping_named(by_); }

  std::string by_;
  std::string sort_;
  std::size_t limit_ = 20;
};

}  // namespace

std::unique_ptr<Command> make_top_command() { return std::make_unique<TopCommand>(); }

}  // namespace spent::cli
