#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/units.h"
#include "terminal/jobs/jobs_model.h"
#include "terminal/ui/table_list.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::terminal {
namespace {

namespace accounting = views::accounting;
using jobs::GroupKey;
using jobs::Job;

/// The table of the present level, or at the bottom, a job's card with its advice.
class DrillPane final : public SheetPane {
 public:
  DrillPane(Shell& shell, Screen& screen, JobsModel& model) : shell_(shell), screen_(screen), model_(model) {}

  void draw(const Area& area) override {
    if (model_.level().is_card) return SheetPane::draw(area);
    if (listed_version_ != model_.version()) {
      model_.level().key ? list_groups() : list_jobs();
      listed_version_ = model_.version();
      narrow(model_.level().row);
    }
    if (searched_ != screen_.search.text()) narrow(screen_.search.empty() ? list_.current().value_or(0) : 0);
    list_.draw(area);
    if (list_.size() == 0)
      area.paragraph(1, table_.size == 0 ? "There are no jobs here." : "No row matches the search.");
  }

  Bindings bindings() override {
    Bindings all;
    if (model_.level().is_card) {
      const std::vector<const Job*> recorded = model_.recorded();
      if (!recorded.empty())
        all.push_back({"Enter Right l", "its lines", "go to the lines of its recording",
                       [this, recorded] { go_to_lines(recorded.front()); }});
    } else {
      all = {{"Enter Right l", "open", "go down: account, user, job name, job", [this] { open(); }}};
    }
    if (model_.levels().size() > 1)
      all.push_back({"Esc Backspace Left h u", "back", "go back up", [this] { model_.ascend(); }});
    if (model_.level().is_card) return all;
    all.push_back({"s", "sort", "sort by a column", [this] { choose_sort(); }});
    all.push_back({"b", "group", "group another way, or list each job", [this] { choose_key(); }});
    return all;
  }

  bool handle(const Key& key) override {
    if (model_.level().is_card) return SheetPane::handle(key);
    if (!list_.handle(key)) return false;
    model_.level().row = *list_.current();
    return true;
  }
  bool find(const Search& search, Step step) override {
    if (model_.level().is_card) return SheetPane::find(search, step);
    return step == Step::here ? searched_ != search.text() || list_.size() > 0
                              : handle({step == Step::next ? "Down" : "Up"});
  }

  Line status() override {
    if (model_.level().is_card)
      return {{model_.recorded().empty() ? "" : "◆ This job was recorded: Enter goes to its lines."}};
    if (!list_.current()) return {};
    const std::string sorted = model_.level().sort.empty() ? "" : " · sorted by " + model_.level().sort;
    if (model_.level().key) {
      const jobs::Group& group = groups_[*list_.current()];
      return {{group.labels.front().empty() ? "unknown" : group.labels.front(), Paint::plain, true},
              {fmt::format(" · {} of these core-hours{}",
                           accounting::amount(jobs::ratio(group.usage.core_seconds.value(),
                                                          model_.whole().usage.core_seconds.value()),
                                              unit::kFraction),
                           sorted)}};
    }
    const jobs::Ledger& ledger = model_.ledger();
    const Job& job = *jobs_[*list_.current()];
    return {
        {std::string(ledger.text(job.name)), Paint::plain, true},
        {(job.start ? " · started " + ledger.calendar().format(*job.start, "%Y-%m-%d %H:%M") : "") + sorted}};
  }
  std::string position() const override {
    return model_.level().is_card ? SheetPane::position() : list_.position();
  }

  std::string command() override {
    const JobsLevel& level = model_.level();
    if (level.is_card) return model_.command({});
    return model_.command(
        {.keys = level.key ? std::vector{*level.key} : std::vector<GroupKey>(), .list = !level.key},
        level.sort);
  }

 private:
  std::size_t version() const override { return model_.version(); }

  void lay_out(int width) override {
    const jobs::Selection& one = model_.selection();
    sheet_.put_cursor(0);
    const std::vector<const Job*> listed = model_.listed();
    if (listed.empty()) return sheet_.add({{{"This job is no longer among those read."}}});
    sheet_.add(printed(width, [&](Output& out, const views::Terminal& terminal) {
      print_jobs(model_.screen(out, terminal), one);
    }));

    // Advice rests on all the runs of the job's name, whatever the way down has left out.
    const Job* job = listed.back();
    const jobs::Selection of_user(one.ledger(), {.users = {std::string(one.ledger().text(job->user))}});
    std::vector<const Job*> runs = of_user.jobs();
    std::erase_if(runs, [&](const Job* other) { return other->name != job->name; });
    std::vector<jobs::Advice> advice = advise(of_user.narrowed_to(runs));
    if (std::ranges::any_of(advice,
                            [&](const jobs::Advice& each) { return std::ranges::count(each.jobs, job) > 0; }))
      std::erase_if(advice,
                    [&](const jobs::Advice& each) { return std::ranges::count(each.jobs, job) == 0; });
    Lines lines = printed(width, [&](Output& out, const views::Terminal& terminal) {
      print_advice(model_.screen(out, terminal), one.ledger(), advice, 0);
    });
    // Without its heading, which names the input again.
    if (const auto gap = std::ranges::find_if(lines, &Line::empty); gap != lines.end())
      lines.erase(lines.begin(), gap + 1);
    sheet_.add_part(lines);
  }

  /// The column that is sorted by stays on the narrowest screen.
  template <class Row>
  void sort(std::vector<Row>& rows, accounting::Fields<Row>& fields) {
    const std::string& by = model_.level().sort;
    if (by.empty()) return;
    accounting::sort_rows(rows, fields, by);
    fields[accounting::sort_column(accounting::columns_of(fields), by)].column.drop_order = 0;
  }

  void list_groups() {
    const std::vector keys{*model_.level().key};
    groups_ = model_.groups(keys.front());
    group_fields_ = accounting::group_fields(keys, model_.whole().usage, model_.ledger().site());
    accounting::sort_groups(groups_, keys);
    sort(groups_, group_fields_);
    std::set<std::string> recorded;
    for (const jobs::Group& group : group_jobs(model_.selection().narrowed_to(model_.recorded()), keys))
      recorded.insert(group.labels.front());
    group_fields_.insert(
        group_fields_.begin() + 1,
        {{.heading = "◆", .style = views::Style::accent}, [recorded](const jobs::Group& group) {
           return recorded.contains(group.labels.front()) ? Value("◆") : Value("");
         }});
    table_ = accounting::table_of(group_fields_, groups_);
  }

  void list_jobs() {
    jobs_ = model_.listed();
    // The latest first, for someone who wants to see how a job is doing.
    if (model_.is_own()) std::ranges::reverse(jobs_);
    job_fields_ = accounting::job_fields(model_.selection());
    sort(jobs_, job_fields_);
    accounting::word_for_people(job_fields_);
    // What is the same in every row is in the trail already.
    for (const auto& [key, member] : {std::pair("account", &Job::account), std::pair("user", &Job::user),
                                      std::pair("name", &Job::name)}) {
      if (jobs_.size() < 2 || std::ranges::any_of(jobs_, [&, member = member](const Job* job) {
            return job->*member != jobs_.front()->*member;
          }))
        continue;
      job_fields_[accounting::sort_column(accounting::columns_of(job_fields_), key)].column.drop_order = 20;
    }
    job_fields_.insert(job_fields_.begin() + 2,
                       {{.heading = "◆", .style = views::Style::accent}, [this](const Job* job) {
                          return model_.recording_of(job) == nullptr ? Value("") : Value("◆");
                        }});
    table_ = accounting::table_of(job_fields_, jobs_);
  }

  void narrow(std::size_t wanted_row) {
    const Search& search = screen_.search;
    const jobs::Ledger& ledger = model_.ledger();
    searched_ = search.text();
    const auto matches = [&](std::size_t row) {
      if (model_.level().key) return search.finds(groups_[row].labels.front());
      const Job& job = *jobs_[row];
      return search.finds(ledger.text(job.name)) || search.finds(ledger.text(job.user)) ||
             search.finds(name_of(job.outcome)) || search.finds(ledger.id_of(job));
    };
    search.empty() ? list_.show(table_) : list_.show(table_, matches);
    list_.move_to([&](std::size_t row) { return row >= wanted_row; });
  }

  void open() {
    if (!list_.current()) return;
    model_.level().row = *list_.current();
    if (const std::optional<GroupKey> key = model_.level().key) {
      model_.descend(*key, groups_[*list_.current()]);
    } else {
      model_.descend(*jobs_[*list_.current()]);
    }
    screen_.search = {};
  }

  void go_to_lines(const Job* job) {
    ProfileScreen& recording = *model_.recording_of(job);
    recording.show_lines();
    shell_.visit(recording);
  }

  void show_by(std::optional<GroupKey> key, const std::string& sort) {
    model_.level().key = key;
    model_.level().sort = sort;
    model_.level().row = 0;
    model_.touch();
  }

  void choose_sort() {
    const JobsLevel& level = model_.level();
    std::vector<Choice> choices{
        {"as at first", "", [this, key = level.key] { show_by(key, ""); }, level.sort.empty()}};
    // Some columns are known only of running jobs, or only in some logs. The rows at either end show which.
    constexpr std::size_t kRowsTried = 200;
    std::vector<bool> known(table_.columns.size());
    for (std::size_t tried = 0; tried < std::min(table_.size, kRowsTried); ++tried) {
      const views::Table::Cells cells = table_.row(tried % 2 == 0 ? tried / 2 : table_.size - 1 - tried / 2);
      for (std::size_t index = 0; index < cells.size(); ++index)
        known[index] = known[index] || !cells[index].is_null();
    }
    for (std::size_t index = 0; index < known.size(); ++index) {
      const views::Column& column = table_.columns[index];
      if (!known[index] || column.heading.empty() || column.heading == "◆") continue;
      choices.push_back({column.heading, column.key.ends_with("_efficiency") ? "the worst first" : "",
                         [this, key = level.key, by = column.heading] { show_by(key, by); },
                         column.heading == level.sort});
    }
    shell_.choose("Sort by", std::move(choices));
  }

  void choose_key() {
    std::vector<Choice> choices{{"job", "", [this] { show_by(std::nullopt, ""); }, !model_.level().key}};
    for (std::size_t index = 0; index < jobs::kGroupKeyNames.size(); ++index) {
      const auto key = static_cast<GroupKey>(index);
      choices.push_back(
          {std::string(name_of(key)), "", [this, key] { show_by(key, ""); }, model_.level().key == key});
    }
    shell_.choose("A row for each", std::move(choices));
  }

  Shell& shell_;
  Screen& screen_;
  JobsModel& model_;
  std::vector<jobs::Group> groups_;
  accounting::Fields<jobs::Group> group_fields_;
  std::vector<const Job*> jobs_;
  accounting::Fields<const Job*> job_fields_;
  views::Table table_;
  TableList list_;
  std::string searched_;
  std::size_t listed_version_ = SIZE_MAX;
};

}  // namespace

std::unique_ptr<Pane> make_drill_pane(Shell& shell, Screen& screen, JobsModel& model) {
  return std::make_unique<DrillPane>(shell, screen, model);
}

}  // namespace spent::terminal
