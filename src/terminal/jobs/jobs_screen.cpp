#include <fmt/format.h>

#include "analysis/inputs.h"
#include "base/units.h"
#include "terminal/jobs/jobs_model.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::terminal {
namespace {

class JobsScreen final : public Screen {
 public:
  JobsScreen(Shell& shell, JobsSource source) : shell_(shell), model_(std::move(source)) {
    tabs.push_back({"Jobs", make_drill_pane(shell, *this, model_)});
    add_answer("Summary",
               model_.is_own() ? views::accounting::View::own_summary : views::accounting::View::summary, {});
    add_answer("Advice", views::accounting::View::advice, {.advise = true});
  }

  std::string name() const override { return analysis::logs_name(model_.logs()); }

  std::string facts() override {
    const jobs::Usage& usage = model_.whole().usage;
    std::string facts = count_of(static_cast<double>(usage.jobs), "job");
    if (usage.core_seconds.value())
      facts += " · " + views::accounting::core_hours(usage.core_seconds.value());
    if (const auto cost = usage.cost.rounded()) facts += " · cost " + format_quantity(*cost, unit::kMoney);
    for (const auto& [outcome, count] : unfinished())
      facts += fmt::format(" · {} {}", format_count(count), name_of(outcome));
    const std::size_t warnings = model_.logs().warnings.size();
    return warnings == 0 ? facts : facts + " · " + count_of(static_cast<double>(warnings), "warning");
  }

  std::vector<std::string> filters() const override {
    std::vector<std::string> crumbs;
    for (const JobsLevel& level : model_.levels()) crumbs.push_back(level.crumb);
    crumbs.front() = analysis::describe_filter(model_.levels().front().filter, model_.ledger().calendar());
    if (crumbs.front().empty()) crumbs.front() = "all jobs";
    return {fmt::format("{}", fmt::join(crumbs, " › "))};
  }

  Bindings bindings() override {
    Bindings all{{"f F", "filter", "keep only the jobs in one state, or with a name that matches",
                  [this] { choose_filter(); }},
                 {"r R", "refresh", "read the jobs again", [this] {
                    shell_.announce_reading("Reading the jobs");
                    model_.refresh();
                    shell_.say("The jobs have been read again.");
                  }}};
    if (model_.logs().is_live) std::swap(all[0], all[1]);
    if (current != 0)
      all.insert(all.begin(), {"Esc Backspace", "jobs", "back to the table", [this] { current = 0; }});
    if (model_.has_recordings())
      all.push_back({"", "", "◆ marks the way to a job whose recording was given."});
    return all;
  }

 private:
  /// How many are running and how many pending.
  std::map<jobs::Outcome, double> unfinished() {
    std::map<jobs::Outcome, double> counts;
    for (const jobs::Job* job : model_.selection().unbilled()) {
      if (is_unfinished(job->outcome)) ++counts[job->outcome];
    }
    return counts;
  }

  /// Of the jobs that the way down has left.
  void add_answer(std::string title, views::accounting::View view, const analysis::JobsRequest& request) {
    const auto print = [this, view](Output& out, const views::Terminal& terminal) {
      constexpr std::size_t kMostAdvice = 100;
      constexpr std::size_t kManyJobs = 100'000;
      if (model_.selection().jobs().size() > kManyJobs) shell_.announce("Working");
      const views::accounting::Screen screen = model_.screen(out, terminal);
      views::accounting::Answer answer{screen, model_.selection(), model_.logs().warnings,
                                       views::TableFormat::table};
      if (view == views::accounting::View::advice) answer.rows = kMostAdvice;
      answer.write(view);
      for (const Warning& warning : model_.logs().warnings)
        print_note(out, terminal, "Warning: " + describe(warning));
    };
    tabs.push_back({std::move(title), std::make_unique<PrintedPane>(
                                          print, [this, request] { return model_.command(request); },
                                          [this] { return model_.version(); })});
  }

  void choose_filter() {
    if (model_.level().is_card) throw Error("This is one job; Esc goes back to the list.");
    std::vector<Choice> choices{{"name that matches…", "", [this] {
                                   shell_.open(std::make_unique<Prompt>(
                                       "The whole name (regex): ", "", [this](const std::string& text) {
                                         jobs::Filter filter = model_.level().filter;
                                         filter.name = text;
                                         if (!text.empty()) model_.descend("name " + text, filter);
                                       }));
                                 }}};
    const auto add_state = [&](const std::string& state, double count) {
      choices.push_back({"state " + state, count_of(count, "job"), [this, state] {
                           model_.descend(jobs::GroupKey::state, jobs::Group{.labels = {state}});
                         }});
    };
    for (const auto& [outcome, count] : unfinished()) add_state(std::string(name_of(outcome)), count);
    for (const jobs::Group& group : model_.groups(jobs::GroupKey::state))
      add_state(group.labels.front().empty() ? "unknown" : group.labels.front(),
                static_cast<double>(group.usage.jobs));
    shell_.choose("Keep only", std::move(choices));
  }

  Shell& shell_;
  JobsModel model_;
};

}  // namespace

std::unique_ptr<Screen> make_jobs_screen(Shell& shell, JobsSource source) {
  return std::make_unique<JobsScreen>(shell, std::move(source));
}

}  // namespace spent::terminal
