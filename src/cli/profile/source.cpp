#include "base/diagnostics.h"
#include "base/text.h"
#include "cli/pricing/priced_command.h"
#include "views/pricing/priced_table.h"
#include "views/profile/source_listing.h"

namespace spent::cli {
namespace {

class SourceCommand final : public PricedCommand {
 public:
  Description describe() const override {
    return {"source",
            "The source code with the cost of each line",
            {"spent source Rprof.out", "spent source Main.prof --file Parser.hs --source ~/src/app"}};
  }

 private:
  void declare_own(Options& options) override {
    options.push_back({"--file", &file_, "NAME", "Show all of this one file"});
    declare_pricing(options);
  }

  void check_paths(const std::vector<std::string>& paths) const override {
    if (paths.size() < 2 || advice_for_source(paths.back()).empty()) return;
    throw UsageError("to see one source file, write --file " + shell_word(paths.back()));
  }

  void answer(const Answer& answer) override {
    const profile::Profile& profile = answer.profile;
    if (profile.symbols.ranges().empty() && answer.for_terminal()) {
      fail_on(answer.chosen.contents.name, "the profile names no source lines. " + profile.how_to_get_lines);
    }
    const profile::FileId only =
        file_.empty() ? profile::FileId() : analysis::find_file(profile.symbols, file_);
    const std::optional<views::pricing::Statement> prices = statement(answer, profile::Grouping::line);
    if (prices) print_headline(answer.out, answer.terminal, answer.format, *prices);
    if (answer.for_terminal()) {
      std::vector<Warning> warnings;
      views::write_source_listing(answer.out, answer.terminal, profile, answer.metric, answer.chosen.sources,
                                  only, warnings);
      print_warnings(warnings);
    } else {
      answer.write("ranges", views::pieces_table(profile, answer.metric, only),
                   prices ? Value::Object{{"bill", prices->to_value(0)}} : Value::Object());
    }
    if (!prices) return;
    print_bill(answer.out, answer.terminal, answer.format, *prices);
    print_notes(answer.out, answer.terminal, answer.format, *prices);
  }

  std::string file_;
};

}  // namespace

std::unique_ptr<Command> make_source_command() { return std::make_unique<SourceCommand>(); }

}  // namespace spent::cli
