#include <ctime>
#include <filesystem>

#include "analysis/inputs.h"
#include "base/private_folder.h"
#include "base/text.h"
#include "cli/jobs/job_options.h"
#include "cli/jobs/jobs_command.h"
#include "views/statements/statements.h"

namespace spent::cli {
namespace {

class StatementsCommand : public Command {
 public:
  Description describe() const override {
    return {"statements",
            "Write a month's statement for each account, and notes to users who wasted much",
            {"spent statements dumps --month 2026-03 --site site.yaml -o march",
             "spent statements -o statements"}};
  }

  void declare(Options& options) override {
    options.push_back(
        files_argument(paths_, "Accounting logs, or folders of them; with none, Slurm is asked"));
    options.back().optional = true;
    options.push_back({"--month", &month_, "MONTH", "Such as 2026-03 or this-month (default: last-month)"});
    options.push_back({"-o,--output", &folder_, "DIR", "Where to write them (default: statements)"});
    jobs_.site.declare(options);
    options.push_back(time_zone_option(input_.time_zone));
    options.push_back(format_option(format_));
    input_.declare(options);
  }

  int run() override {
    const jobs::Calendar calendar(input_.time_zone);
    const jobs::Instant start = instant_of(month_, "--month", calendar).value_or(0);
    if (start == 0 || start != calendar.start_of(start, jobs::Period::month))
      throw UsageError("--month takes a month such as 2026-03, not " + excerpt(month_));
    const jobs::Span month{start, calendar.start_of(start, jobs::Period::month, 1)};
    const std::optional<jobs::Instant> since =
        paths_.empty() ? std::optional(first_needed(calendar, month)) : std::nullopt;
    const formats::Contents logs = jobs_.load(paths_, input_, {.since = since, .until = month.end}).logs;
    print_warnings(logs.warnings);
    const jobs::MonthsStatements all = statements_for(*logs.jobs, month, since);
    if (all.statements.empty())
      fail_on(analysis::logs_name(logs),
              fmt::format("no job ran in {}; give another --month", calendar.format(start, "%B %Y")));
    write_files(logs, all);
    Output out = Output::standard_output();
    views::statements::write_index({out, views::Terminal::of(out), folder_, "statements"}, *logs.jobs, all,
                                   views::table_format(format_), logs.warnings);
    out.finish();
    return 0;
  }

 private:
  /// The month before, and all of each budget.
  jobs::Instant first_needed(const jobs::Calendar& calendar, jobs::Span month) const {
    jobs::Instant first = calendar.start_of(month.start, jobs::Period::month, -1);
    for (const auto& [account, budget] : jobs_.site.site().budgets) {
      if (budget.since) first = std::min(first, *calendar.instant(*budget.since));
    }
    return first;
  }

  void write_files(const formats::Contents& logs, const jobs::MonthsStatements& all) const {
    namespace statements = views::statements;
    const std::filesystem::path folder(folder_);
    make_private_folder(folder);
    for (const jobs::Statement& statement : all.statements) {
      Output out = Output::file(folder / statements::page_name(*logs.jobs, all.month, statement),
                                {"a statement", statements::is_page}, logs.paths);
      statements::write_page(out, *logs.jobs, all, statement);
      out.finish();
    }
    for (const jobs::UserNote& note : all.notes) {
      Output out = Output::file(folder / statements::note_name(*logs.jobs, all.month, note),
                                {"a note", statements::is_note}, logs.paths);
      statements::write_note(out, *logs.jobs, all.month, note);
      out.finish();
    }
  }

  std::vector<std::string> paths_;
  std::string month_ = "last-month";
  std::string folder_ = "statements";
  std::string format_ = "table";
  JobOptions jobs_{.all_users = true};
  InputOptions input_;
};

}  // namespace

std::unique_ptr<Command> make_statements_command() { return std::make_unique<StatementsCommand>(); }

}  // namespace spent::cli
