#include <algorithm>
#include <array>
#include <functional>

#include "base/text.h"
#include "base/threads.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/jobs/job_options.h"
#include "cli/shared_options.h"
#include "formats/accounting/sacct.h"
#include "jobs/findings.h"
#include "views/answer.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::cli {
namespace {

namespace accounting = views::accounting;
using views::TableFormat;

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

/// What one run of the command has read, and where its answer goes.
struct JobsAnswer {
  const formats::Contents& contents;
  const jobs::Selection& selection;
  const accounting::Site& site;
  const accounting::Screen& screen;
  TableFormat format;
  std::string sort;
  std::optional<std::size_t> rows;
  std::size_t threads;

  void groups(std::vector<jobs::GroupKey> keys) const {
    const bool is_summary = keys.empty();
    if (is_summary && sort.empty() && format == TableFormat::table) {
      return accounting::print_summary(screen, selection, site, rows.value_or(accounting::kSummaryRows));
    }
    if (is_summary) keys = {jobs::GroupKey::user};
    // Each is a pass over all the jobs.
    std::vector<jobs::Group> groups;
    jobs::Group whole;
    const std::array<std::function<void()>, 2> passes{[&] { groups = jobs::group_jobs(selection, keys); },
                                                      [&] { whole = accounting::whole_group(selection); }};
    in_parallel(passes.size(), threads_for(threads), [&](std::size_t pass) { passes[pass](); });
    auto fields = accounting::group_fields(keys, whole.usage, site);
    accounting::sort_groups(groups, keys);
    if (!sort.empty()) accounting::sort_rows(groups, fields, sort);
    Value::Object members;
    if (format == TableFormat::json || format == TableFormat::ndjson) {
      fields = accounting::nested_group_fields(keys, whole.usage, site);
      members = accounting::total_members(selection, whole, site);
      if (is_summary) members.emplace_back("findings", views::to_value(jobs::findings(selection)));
    }
    write(whole, members, "groups", accounting::table_of(fields, groups, rows.value_or(0)), groups.size());
    const auto splits = [](jobs::GroupKey key) { return is_period(key) || key == jobs::GroupKey::node; };
    if (format == TableFormat::table && !groups.empty() && std::any_of(keys.begin(), keys.end(), splits)) {
      views::print_note(screen.out, screen.terminal,
                        "A job that spans rows is counted in each, and its hours are split among them.");
    }
  }

  void list(bool with_spread) const {
    std::vector<const jobs::Job*> listed = selection.jobs();
    auto fields = accounting::job_fields(selection, site.rates);
    if (!sort.empty()) accounting::sort_rows(listed, fields, sort);
    if (format == TableFormat::json || format == TableFormat::ndjson) {
      fields.push_back({accounting::column("other", ""), [this](const jobs::Job* job) {
                          return job->other == jobs::Name::unknown
                                     ? Value()
                                     : accounting::other_keys(selection.ledger(), *job);
                        }});
    }
    const jobs::Group whole = accounting::whole_group(selection);
    const views::Table table = accounting::table_of(fields, listed, rows.value_or(0));
    if (!with_spread)
      return write(whole, accounting::total_members(selection, whole, site), "rows", table, listed.size());
    JsonWriter json(screen.out);
    views::begin_answer(json);
    views::write_rows(json.members(accounting::total_members(selection, whole, site)).key("spread"),
                      accounting::spread_table(selection));
    views::write_rows(json.key("rows"), table);
    views::end_answer(json, contents.warnings);
  }

  void cards() const {
    if (format == TableFormat::table) return accounting::print_jobs(screen, selection, site);
    list(format == TableFormat::json && accounting::is_one_array(selection));
  }

  void advice() const {
    std::vector<jobs::Advice> advice = jobs::advise(selection);
    const auto fields = accounting::advice_fields(selection.ledger(), site.rates);
    if (!sort.empty()) accounting::sort_rows(advice, fields, sort);
    if (format == TableFormat::table) {
      return accounting::print_advice(screen, selection.ledger(), advice, site,
                                      rows.value_or(accounting::kSummaryRows));
    }
    write({}, {{"margin", jobs::kAdviceMargin}, {"fewest_runs", jobs::kFewestRuns}}, "advice",
          accounting::table_of(fields, advice, rows.value_or(0)), advice.size());
  }

  /// JSON has `members` and then the table under `key`; the terminal has the totals of `whole` above it.
  void write(const jobs::Group& whole, const Value::Object& members, std::string_view key,
             const views::Table& table, std::size_t all_rows) const {
    if (format == TableFormat::json) {
      JsonWriter json(screen.out);
      views::begin_answer(json);
      views::write_rows(json.members(members).key(key), table);
      return views::end_answer(json, contents.warnings);
    }
    if (format != TableFormat::table) return views::write_table(screen.out, table, format);
    accounting::print_overview(screen, selection, whole, site);
    if (table.size == 0) return;
    screen.out.put('\n');
    views::write_table(screen.out, table, format, screen.terminal);
    if (table.size < all_rows) {
      views::print_note(screen.out, screen.terminal,
                        fmt::format("{} of {} rows.", table.size, format_count(all_rows)));
    }
  }
};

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
    rates_.declare(options);
    options.push_back(capacity_option(capacity_));
    options.push_back(time_zone_option(input_.time_zone));
    options.push_back(format_option(format_, {"ndjson"}));
    input_.declare(options);
  }

  int run() override {
    // Wrong usage is reported before a long read, not after it.
    const std::vector<jobs::GroupKey> keys = group_keys(by_);
    if (int{!keys.empty()} + int{list_} + int{advise_} > 1)
      throw UsageError("choose one of --by, --list and --advise");
    const accounting::Site site{rates_.rates(), checked_capacity(capacity_)};
    const jobs::Filter filter = filter_.filter(jobs::Calendar(input_.time_zone));
    if (!keys.empty()) input_.needs.only_names = jobs::names_needed(filter, keys);

    const std::vector<formats::Contents> inputs = input_.load(paths_);
    for (const formats::Contents& input : inputs) require_model(input, formats::Model::jobs);
    const formats::Contents& contents = inputs.front();
    print_warnings(contents.warnings);
    const jobs::Selection selection(*contents.jobs, filter);
    if (selection.jobs().empty()) explain_emptiness(contents);

    Output out = Output::standard_output();
    const accounting::Screen screen{out, views::Terminal::of(out), logs_name(contents), contents.format,
                                    arguments()};
    const JobsAnswer answer{contents, selection, site,          screen, views::table_format(format_),
                            sort_,    rows_,     input_.threads};
    if (advise_) {
      answer.advice();
    } else if (list_) {
      answer.list(false);
    } else if (keys.empty() && !filter.ids.empty()) {
      answer.cards();
    } else {
      answer.groups(keys);
    }
    out.finish();
    return 0;
  }

 private:
  void explain_emptiness(const formats::Contents& contents) const {
    if (!filter_.ids.empty()) throw Error(filter_.explain_no_match(contents));
    if (contents.jobs->size() > 0) print_notice(filter_.explain_no_match(contents));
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
  std::optional<double> capacity_;
  std::string format_ = "table";
  JobFilterOptions filter_;
  RateOptions rates_;
  InputOptions input_;
};

}  // namespace

void add_jobs_commands(Commands& commands) { commands.push_back(std::make_unique<JobsCommand>()); }

}  // namespace spent::cli
