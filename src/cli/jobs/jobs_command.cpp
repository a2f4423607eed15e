#include "cli/jobs/jobs_command.h"

#include <algorithm>
#include <ctime>

#include "analysis/jobs.h"
#include "base/scan.h"
#include "base/text.h"
#include "cli/jobs/job_options.h"
#include "cli/jobs/scripts.h"
#include "cli/summary.h"
#include "formats/accounting/sacct.h"
#include "jobs/comparison.h"
#include "views/jobs/left_out.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::cli {
namespace {

namespace accounting = views::accounting;

std::vector<jobs::GroupKey> group_keys(const std::vector<std::string>& names) {
  std::vector<jobs::GroupKey> keys;
  for (const std::string& name : split_commas(names)) {
    const auto* found = std::find(jobs::kGroupKeyNames.begin(), jobs::kGroupKeyNames.end(),
                                  name == "partition" ? "queue"
                                  : name == "rule"    ? "process"
                                                      : name);
    if (found == jobs::kGroupKeyNames.end()) {
      throw UsageError(
          fmt::format("--by: there is no key {}; choose from {}", excerpt(name),
                      accounting::joined({jobs::kGroupKeyNames.begin(), jobs::kGroupKeyNames.end()}, ", ")));
    }
    keys.push_back(static_cast<jobs::GroupKey>(found - jobs::kGroupKeyNames.begin()));
  }
  if (keys.size() > 2 || (keys.size() == 2 && keys[0] == keys[1]))
    throw UsageError("--by takes one key, or two different ones");
  if (keys.size() == 2 && is_period(keys[0]) && is_period(keys[1]))
    throw UsageError("--by takes only one of day, week and month");
  return keys;
}

std::vector<views::NextStep> next_steps(const accounting::Answer& answer, accounting::View view,
                                        const std::string& arguments) {
  using enum accounting::View;
  const std::string command = "spent jobs" + arguments;
  const std::vector<const jobs::Job*>& runs = answer.selection.jobs();
  if (view == own_summary && runs.empty() && !contains(arguments, "--since"))
    return {{command + " --since 30d", "look further back"}};
  if (runs.empty() || !answer.sort.empty()) return {};
  if (view == own_summary) {
    const auto shown = std::ranges::max_element(runs, {}, [](const jobs::Job* job) {
      return std::pair(is_lost(job->outcome), job->end.value_or(0));
    });
    return {{"spent " + answer.selection.ledger().id_of(**shown), "one job, with its steps"},
            {command + " --advise", "the lines to change in your scripts"},
            {"spent explore" + arguments, "all of it, in the terminal"}};
  }
  if (view == summary) {
    return {{command + " --advise", "what to ask for next time"},
            {command + " --by user,name", "or by account, queue, node, day…"},
            {"spent explore" + arguments, "from account to job, in the terminal"},
            {"spent report" + arguments + " -o jobs.html", "the dashboard"}};
  }
  if (view == cards && accounting::is_one_array(answer.selection))
    return {{command + " --list", "each element"}};
  return {};
}

void suggest_next_steps(const accounting::Answer& answer, accounting::View view,
                        const std::string& arguments) {
  if (answer.format == views::TableFormat::table)
    views::print_next_steps(answer.screen.out, answer.screen.terminal, next_steps(answer, view, arguments));
}

/// Up to `until`, or else to now or the end of the logs; from `since`, or else for a week.
jobs::Span period_to_compare(const jobs::Filter& filter, jobs::Instant end_of_logs) {
  const jobs::Instant end = filter.until.value_or(end_of_logs);
  const jobs::Span period{filter.since.value_or(end - kUsualPeriod), end};
  if (period.seconds() <= 0)
    throw UsageError("--since is after the last job, so there is nothing to compare");
  return period;
}

void check_coverage(formats::Contents& logs, jobs::Span earlier) {
  const jobs::Calendar& calendar = logs.jobs->calendar();
  const jobs::Coverage coverage = coverage_of(*logs.jobs, earlier);
  const std::string period = "the period before, " + accounting::period_words(calendar, earlier);
  if (coverage.extent == jobs::Coverage::Extent::none)
    fail_on(analysis::logs_name(logs),
            "the logs do not cover " + period + "; add its logs, or choose a shorter period with --since");
  if (coverage.extent == jobs::Coverage::Extent::part)
    logs.warnings.push_back({"the logs may have only a part of " + period +
                             calendar.format(coverage.from, ": no run ended before %Y-%m-%d %H:%M")});
}

jobs::Filter during(jobs::Filter filter, jobs::Span period) {
  filter.since = period.start;
  filter.until = period.end;
  return filter;
}

/// For the formats that have room for nothing but rows.
void note_left_out(const accounting::Answer& answer) {
  if (answer.format == views::TableFormat::table || answer.format == views::TableFormat::json) return;
  if (const std::string words = accounting::left_out_words(answer.selection.left_out()); !words.empty())
    print_notice("left out: " + words);
}

class JobsCommand : public Command {
 public:
  JobsCommand() = default;
  JobsCommand(const std::vector<std::string>& ids, const std::string& format, InputOptions input)
      : format_(format.empty() ? "table" : format), jobs_{.filter = {.ids = ids}}, input_(std::move(input)) {}

  Description describe() const override {
    return {"jobs",
            "Your jobs or the cluster's: what they used, what went wrong, and what to ask for next time",
            {"spent jobs", "spent jobs --advise --since 30d --script run.sh",
             "spent jobs --all-users --since last-month --until this-month --by account --compare",
             "spent jobs /var/spool/torque/server_priv/accounting",
             std::string(formats::accounting::kSacctCommand) + " > march.sacct",
             "spent jobs march.sacct --by account,month --rate 0.04",
             "spent jobs march.sacct --list --state timeout --sort wasted -n 20",
             "spent jobs march.sacct --job 41207"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(
        paths_, "Accounting logs of Slurm, Torque or PBS, or folders of them; with none, Slurm is asked"));
    options.back().optional = true;
    options.push_back(
        {"--by", &by_, "KEY[,KEY]",
         "Sum by user, group, account, queue, qos, name, process, node, day, week, month, state or cluster"});
    options.push_back({"--compare", &compare_, "", "Set the period beside the one before it"});
    options.push_back({"--list", &list_, "", "A row for each run of each job"});
    options.push_back(
        {"--advise", &advise_, "", "The cores, memory and walltime to ask for, for each recurring job"});
    options.push_back(
        {"--script", &script_, "FILE", "Give the advice as a diff of this script, which is left as it is"});
    options.push_back({"--sort", &sort_, "COLUMN", "A heading or JSON key, such as wasted, cpu or wait"});
    options.push_back({"-n,--rows", &rows_, "N", "Show this many rows; 0 shows all"});
    jobs_.declare(options);
    options.push_back(time_zone_option(input_.time_zone));
    options.push_back(format_option(format_, {"ndjson"}));
    input_.declare(options);
  }

  int run() override {
    // Wrong usage is reported before a long read, not after it.
    if (const std::vector<std::string> ids = jobs_named_by(paths_); !ids.empty()) {
      std::ranges::copy(ids, std::back_inserter(jobs_.filter.ids));
      paths_.clear();
    }
    analysis::JobsRequest request{jobs_.filter.filter(input_.time_zone), group_keys(by_), list_,
                                  advise_ || !script_.empty(), compare_};
    if (int{!request.keys.empty() || compare_} + int{list_} + int{request.advise} > 1)
      throw UsageError("choose one of --by, --list and --advise; --compare goes with --by");
    input_.needs = needs_of(request);

    const jobs::Calendar calendar(input_.time_zone);
    jobs::Filter sought = request.filter;
    if (compare_ && paths_.empty()) {
      request.filter = during(request.filter, period_to_compare(sought, std::time(nullptr)));
      sought.since = jobs::period_before(calendar, {*request.filter.since, *request.filter.until}).start;
    }
    LoadedJobs loaded = jobs_.load(paths_, input_, sought);
    if (compare_) {
      const auto logged = jobs::Selection(*loaded.logs.jobs).period();
      loaded.filter =
          during(loaded.filter, period_to_compare(request.filter, logged ? logged->end : std::time(nullptr)));
    }
    request.filter = loaded.filter;
    request.is_own = loaded.is_own;
    answer(request, loaded.logs);
    return 0;
  }

 private:
  void answer(const analysis::JobsRequest& request, formats::Contents& logs) const {
    const accounting::View view = view_for(request);
    jobs::Selection selection(*logs.jobs, request.filter);
    const bool lists_unfinished = logs.is_live || !request.filter.ids.empty() ||
                                  std::ranges::any_of(request.filter.outcomes, jobs::is_unfinished);
    const jobs::Span period{request.filter.since.value_or(0), request.filter.until.value_or(0)};
    const jobs::Span earlier = compare_ ? jobs::period_before(logs.jobs->calendar(), period) : period;
    std::optional<jobs::Selection> before;
    if (compare_) before.emplace(*logs.jobs, during(request.filter, earlier));
    if (compare_ && !logs.is_live) check_coverage(logs, earlier);
    print_warnings(logs.warnings);
    if (selection.jobs().empty() && (selection.unbilled().empty() || !lists_unfinished))
      explain_emptiness(logs, request);
    accounting::DiffOf diff_of = logs.is_live ? diffs_of_stored_scripts(*logs.jobs) : nullptr;
    if (!script_.empty()) {
      NamedScript script = script_named(script_, selection);
      selection = std::move(script.runs);
      diff_of = std::move(script.diff_of);
    }

    Output out = Output::standard_output();
    const accounting::Screen screen{out, views::Terminal::of(out), analysis::logs_name(logs), logs.format};
    const accounting::Answer answer{
        screen, selection,        logs.warnings, views::table_format(format_), request.keys, sort_,
        rows_,  lists_unfinished, diff_of,       before ? &*before : nullptr,  period,       earlier};
    answer.write(view);
    note_left_out(answer);
    suggest_next_steps(answer, view, arguments());
    out.finish();
  }

  static void explain_emptiness(const formats::Contents& logs, const analysis::JobsRequest& request) {
    if (!request.filter.ids.empty()) throw Error(analysis::explain_no_match(logs, request.filter));
    if (logs.jobs->size() > 0 || logs.is_live) print_notice(analysis::explain_no_match(logs, request.filter));
  }

  std::string arguments() const {
    std::string words;
    for (const std::string& path : paths_) words += " " + shell_word(path);
    constexpr std::size_t kLongest = 60;
    if (paths_.size() > 1 && words.size() > kLongest) words = " FILE…";
    return words + option_words("--timezone", {input_.time_zone}) + jobs_.arguments();
  }

  std::vector<std::string> paths_;
  std::vector<std::string> by_;
  bool list_ = false;
  bool advise_ = false;
  bool compare_ = false;
  std::string script_;
  std::string sort_;
  std::optional<std::size_t> rows_;
  std::string format_ = "table";
  JobOptions jobs_;
  InputOptions input_;
};

}  // namespace

void summarise_jobs(formats::Contents& contents, const SummaryTarget& target) {
  jobs::Filter all;
  add_what_slurm_knows(contents, all);
  const jobs::Selection selection(*contents.jobs);
  const accounting::Screen screen{target.out, target.terminal, analysis::logs_name(contents),
                                  contents.format};
  const accounting::Answer answer{screen, selection, contents.warnings, target.format};
  answer.write_as_summary();
  note_left_out(answer);
  suggest_next_steps(answer, accounting::View::summary, " " + target.arguments);
}

std::unique_ptr<Command> make_jobs_command() { return std::make_unique<JobsCommand>(); }

int show_jobs(const std::vector<std::string>& ids, const std::string& format, const InputOptions& input) {
  return JobsCommand(ids, format, input).run();
}

}  // namespace spent::cli
