#include <algorithm>

#include "analysis/jobs.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/jobs/job_options.h"
#include "cli/shared_options.h"
#include "cli/summary.h"
#include "formats/accounting/sacct.h"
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
                                  name == "partition" ? "queue" : name);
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
    throw UsageError("--by takes day or month, not both");
  return keys;
}

void suggest_next_steps(const accounting::Answer& answer, accounting::View view,
                        const std::string& arguments) {
  if (answer.format != views::TableFormat::table || answer.selection.jobs().empty()) return;
  const std::string command = "spent jobs " + arguments;
  std::vector<views::NextStep> steps;
  if (view == accounting::View::summary && answer.sort.empty()) {
    steps = {{command + " --advise", "what to ask for next time"},
             {command + " --by user,name", "or by account, queue, node, day…"},
             {"spent report " + arguments + " -o jobs.html", "the dashboard"}};
  } else if (view == accounting::View::cards && accounting::is_one_array(answer.selection)) {
    steps = {{command + " --list", "each element"}};
  }
  if (!steps.empty()) views::print_next_steps(answer.screen.out, answer.screen.terminal, steps);
}

/// For the formats that have room for nothing but rows.
void note_left_out(const accounting::Answer& answer) {
  if (answer.format == views::TableFormat::table || answer.format == views::TableFormat::json) return;
  if (const std::string words = accounting::left_out_words(answer.selection.left_out()); !words.empty())
    print_notice("left out: " + words);
}

class JobsCommand : public Command {
 public:
  Description describe() const override {
    return {"jobs",
            "Who used the cluster, how well, and what to ask for next time",
            {"spent jobs /var/spool/torque/server_priv/accounting",
             std::string(formats::accounting::kSacctCommand) + " > march.sacct",
             "spent jobs march.sacct --by account,month --rate 0.04",
             "spent jobs march.sacct --list --state timeout --sort wasted -n 20",
             "spent jobs march.sacct --job 41207", "spent jobs march.sacct --advise --user ann"}};
  }

  void declare(Options& options) override {
    options.push_back(
        files_argument(paths_, "Torque or PBS accounting logs, sacct output, or folders of them"));
    options.push_back({"--by", &by_, "KEY[,KEY]",
                       "Sum by user, group, account, queue, name, node, day, month, state or cluster"});
    options.push_back({"--list", &list_, "", "A row for each run of each job"});
    options.push_back(
        {"--advise", &advise_, "", "The cores, memory and walltime to ask for, for each recurring job"});
    options.push_back({"--sort", &sort_, "COLUMN", "A heading or JSON key, such as wasted, cpu or wait"});
    options.push_back({"-n,--rows", &rows_, "N", "Show this many rows; 0 shows all"});
    filter_.declare(options);
    site_.declare(options);
    options.push_back(time_zone_option(input_.time_zone));
    options.push_back(format_option(format_, {"ndjson"}));
    input_.declare(options);
  }

  int run() override {
    // Wrong usage is reported before a long read, not after it.
    const std::vector<jobs::GroupKey> keys = group_keys(by_);
    if (int{!keys.empty()} + int{list_} + int{advise_} > 1)
      throw UsageError("choose one of --by, --list and --advise");
    const accounting::Site site = site_.site();
    const analysis::JobsRequest request{filter_.filter(input_.time_zone), keys, list_, advise_};
    input_.needs = needs_of(request);

    const formats::Contents logs = input_.read(paths_, analysis::load_logs);
    print_warnings(logs.warnings);
    const jobs::Selection selection(*logs.jobs, request.filter);
    if (selection.jobs().empty()) explain_emptiness(logs, request.filter);

    Output out = Output::standard_output();
    const accounting::Screen screen{out, views::Terminal::of(out), analysis::logs_name(logs), logs.format};
    const accounting::Answer answer{screen,        selection, logs.warnings, views::table_format(format_),
                                    site,          keys,      sort_,         rows_,
                                    input_.threads};
    const accounting::View view = view_for(request);
    answer.write(view);
    note_left_out(answer);
    suggest_next_steps(answer, view, arguments());
    out.finish();
    return 0;
  }

 private:
  static void explain_emptiness(const formats::Contents& logs, const jobs::Filter& filter) {
    if (!filter.ids.empty()) throw Error(analysis::explain_no_match(logs, filter));
    if (logs.jobs->size() > 0) print_notice(analysis::explain_no_match(logs, filter));
  }

  std::string arguments() const {
    std::string words;
    for (const std::string& path : paths_) words += (words.empty() ? "" : " ") + shell_word(path);
    constexpr std::size_t kLongest = 60;
    if (paths_.size() > 1 && words.size() > kLongest) words = "FILE…";
    return words + option_words("--timezone", {input_.time_zone}) + filter_.arguments();
  }

  std::vector<std::string> paths_;
  std::vector<std::string> by_;
  bool list_ = false;
  bool advise_ = false;
  std::string sort_;
  std::optional<std::size_t> rows_;
  std::string format_ = "table";
  JobFilterOptions filter_;
  SiteOptions site_;
  InputOptions input_;
};

}  // namespace

void summarise_jobs(const formats::Contents& contents, const SummaryTarget& target) {
  const jobs::Selection selection(*contents.jobs);
  const accounting::Screen screen{target.out, target.terminal, analysis::logs_name(contents),
                                  contents.format};
  const accounting::Answer answer{screen, selection, contents.warnings, target.format};
  answer.write_as_summary();
  note_left_out(answer);
  suggest_next_steps(answer, accounting::View::summary, target.arguments);
}

void add_jobs_commands(Commands& commands) { commands.push_back(std::make_unique<JobsCommand>()); }

}  // namespace spent::cli
