#include <algorithm>

#include "base/text.h"
#include "terminal/diff/diff_model.h"
#include "terminal/profile/filters.h"
#include "terminal/ui/table_list.h"
#include "views/diff/tables.h"
#include "views/profile/top_table.h"

namespace spent::terminal {
namespace {

using profile::Grouping;
using profile::diff::ChangedRow;
using profile::diff::Request;

class ChangesPane final : public Pane {
 public:
  ChangesPane(Shell& shell, Screen& screen, DiffModel& model, const views::diff::Listing& listing)
      : shell_(shell), screen_(screen), model_(model), listing_(listing) {}

  void draw(const Area& area) override {
    const bool afresh = std::exchange(version_, model_.version()) != model_.version();
    if (afresh || searched_ != screen_.search.text()) list_rows();
    if (seen_ != model_.selected && listing_.grouping == Grouping::function) {
      list_.move_to([&](std::size_t row) { return changes_.rows[row].number == model_.selected; });
      seen_ = model_.selected;
    }
    int used = 0;
    for (const auto& [text, tone] : views::diff::verdict(model_.comparison())) {
      using views::diff::Tone;
      used += area.rows(0, area.height / 3)
                  .paragraph(used, text,
                             tone == Tone::bad    ? Paint::bad
                             : tone == Tone::good ? Paint::good
                                                  : Paint::plain);
    }
    const Area table = area.rows_from(std::min(used, area.height / 3) + 1);
    list_.draw(table);
    if (list_.size() == 0)
      table.paragraph(
          0, searched_.empty() ? "There are no rows of this kind to compare." : "No row matches the search.");
  }

  Bindings bindings() override {
    const bool by_self = listing_.order == profile::Order::self;
    return {
        {"Enter Right l", "flame", "show the function in the flame graph", [this] { screen_.jump_to(1); }},
        {"s", by_self ? "total" : "self", "compare self or total costs",
         [this, by_self] {
           listing_.order = by_self ? profile::Order::total : profile::Order::self;
           list_rows();
         }},
        {"b", "group", "group by function, line, file, module or dataset", [this] { choose_grouping(); }}};
  }

  bool handle(const Key& key) override { return list_.handle(key) && select(); }
  bool find(const Search& search, Step step) override {
    return step == Step::here ? searched_ != search.text() || list_.size() > 0
                              : handle({step == Step::next ? "Down" : "Up"});
  }
  Line status() override {
    if (!listing_.grouping || !list_.current()) return {};
    const ChangedRow& row = changes_.rows[*list_.current()];
    return {{(listing_.order == profile::Order::self ? "self " : "total ") +
             change_in_words(row.by(listing_.order), model_.comparison().sides.unit) + " · "},
            {changes_.subjects[row.number].label, Paint::plain, true}};
  }
  std::string position() const override { return list_.position(); }
  std::string command() override { return model_.command(listing_, false); }

 private:
  void list_rows() {
    const Search& search = screen_.search;
    const profile::diff::Comparison& comparison = model_.comparison();
    searched_ = search.text();
    if (comparison.sides.metric == profile::diff::kRunTime) listing_.grouping.reset();
    if (listing_.grouping) {
      changes_ = model_.by(*listing_.grouping).changes;
      rank_by(changes_, listing_.order);
      list_.show(views::diff::changes_table(changes_, *listing_.grouping, listing_.order,
                                            comparison.sides.unit, changes_.rows.size()),
                 [&](std::size_t row) {
                   return search.empty() || search.finds(changes_.subjects[changes_.rows[row].number].label);
                 });
    } else {
      list_.show(views::diff::datasets_table(comparison.datasets), [&](std::size_t row) {
        return search.empty() || search.finds(comparison.datasets[row].name);
      });
    }
    list_.move_to([](std::size_t /*row*/) { return true; });
    if (!model_.selected || !search.empty()) select();
    seen_.reset();
  }

  bool select() {
    if (listing_.grouping == Grouping::function && list_.current())
      seen_ = model_.selected = changes_.rows[*list_.current()].number;
    if (listing_.grouping != Grouping::function) model_.selected.reset();
    return true;
  }

  void choose_grouping() {
    std::vector<std::optional<Grouping>> all{Grouping::function, Grouping::line, Grouping::file,
                                             Grouping::module};
    if (!model_.comparison().datasets.empty()) all.emplace_back();
    std::vector<Choice> choices;
    choices.reserve(all.size());
    for (const std::optional<Grouping> each : all) {
      choices.push_back({std::string(each ? views::grouping_name(*each) : "dataset"), "",
                         [this, each] {
                           listing_.grouping = each;
                           model_.selected.reset();
                           list_rows();
                         },
                         each == listing_.grouping});
    }
    shell_.choose("A row for each", std::move(choices));
  }

  Shell& shell_;
  Screen& screen_;
  DiffModel& model_;
  views::diff::Listing listing_;
  profile::diff::Changes changes_;
  TableList list_;
  std::string searched_;
  std::size_t version_ = SIZE_MAX;
  std::optional<std::uint32_t> seen_;
};

class DiffScreen final : public Screen {
 public:
  DiffScreen(Shell& shell, analysis::Compared compared, DiffSource source,
             const views::diff::Listing& listing)
      : shell_(shell), model_(std::move(compared), std::move(source)) {
    tabs.push_back({"Changes", std::make_unique<ChangesPane>(shell, *this, model_, listing)});
    tabs.push_back({"Flame", make_diff_flame_pane(*this, model_)});
    tabs.push_back(
        {"Notes", std::make_unique<PrintedPane>(
                      [this](Output& out, const views::Terminal& terminal) { print_summary(out, terminal); },
                      [this, listing] { return model_.command(listing, false); },
                      [this] { return model_.version(); })});
  }

  std::string name() const override { return views::diff::title(model_.outline()); }
  std::string facts() override {
    const profile::diff::Comparison& comparison = model_.comparison();
    return comparison.sides.heading + " " +
           change_in_words({comparison.total.before, comparison.total.after}, comparison.sides.unit);
  }
  std::vector<std::string> filters() const override {
    return filter_phrases(model_.comparison().request.filter);
  }

  Bindings bindings() override {
    Bindings all = filter_bindings(
        [this](const std::function<void(profile::Filter&)>& edit) {
          change([&](Request& request) { edit(request.filter); });
        },
        [this] { return model_.selected ? name_of_selected() : ""; });
    all.insert(all.begin(), {"u", model_.can_undo() ? "undo" : "", "undo the last filter or choice",
                             [this] { model_.can_undo() ? model_.undo() : shell_.say("Nothing to undo."); }});
    all.push_back({"m M", "metric", "choose a metric", [this] { choose_metric(); }});
    return all;
  }

 private:
  void change(const std::function<void(Request&)>& edit) {
    Request request = model_.comparison().request;
    edit(request);
    shell_.announce_reading("Comparing");
    model_.push(request);
  }

  /// As a profile spells it, which its label need not.
  std::string name_of_selected() {
    for (const auto& side : model_.by(Grouping::function).numbering.runs) {
      for (const profile::diff::NumberedGroups& run : side) {
        const auto found = std::ranges::find(run.numbers, *model_.selected);
        if (found != run.numbers.end()) return std::string(run.groups.keys[found - run.numbers.begin()].name);
      }
    }
    return "";
  }

  void choose_metric() {
    const profile::diff::Sides& sides = model_.comparison().sides;
    std::vector<Choice> choices;
    for (const profile::Metric& metric : sides.runs[profile::diff::kNew].front().whole->metrics) {
      choices.push_back(
          {metric.name, "",
           [this, name = metric.name] { change([&](Request& request) { request.metric = name; }); },
           metric.name == sides.metric});
    }
    shell_.choose("Metrics", std::move(choices));
  }

  void print_summary(Output& out, const views::Terminal& terminal) const {
    const profile::diff::Comparison& comparison = model_.comparison();
    for (const views::diff::Sentence& sentence : views::diff::verdict(comparison)) {
      for (const std::string& line : wrap(visible(sentence.text), terminal.prose_width()))
        out.print("{}\n", line);
    }
    for (const auto& [title, table] :
         {std::pair("The whole command", views::diff::clocks_table(comparison.clocks)),
          std::pair("Mean run time", views::diff::datasets_table(comparison.datasets))}) {
      if (table.size == 0) continue;
      print_section(out, terminal, title);
      write_table(out, table, views::TableFormat::table, terminal);
    }
    out.put('\n');
    print_note(out, terminal, comparison.sides.note);
    print_note(out, terminal, views::diff::method_note(comparison));
    for (const Warning& warning : model_.outline().warnings)
      print_note(out, terminal, "Warning: " + describe(warning));
  }

  Shell& shell_;
  DiffModel model_;
};

}  // namespace

std::unique_ptr<Screen> make_diff_screen(Shell& shell, analysis::Compared compared, DiffSource source,
                                         const views::diff::Listing& listing) {
  return std::make_unique<DiffScreen>(shell, std::move(compared), std::move(source), listing);
}

}  // namespace spent::terminal
