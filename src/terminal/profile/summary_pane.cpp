#include <algorithm>
#include <span>

#include "base/diagnostics.h"
#include "terminal/profile/panes.h"
#include "terminal/ui/printed.h"
#include "views/profile/held_view.h"
#include "views/profile/runs_table.h"
#include "views/profile/small_timeline.h"
#include "views/profile/top_table.h"

namespace spent::terminal {
namespace {

Lines heading_of(const views::ProfileSummary& summary, int width) {
  return printed(width, [&](Output& out, const views::Terminal& terminal) {
    print_profile_heading(out, terminal, summary);
    print_note(out, terminal, views::coverage_note(summary.recording));
    print_small_timeline(out, terminal, summary.sums, summary.metric);
    print_estimates(out, terminal, summary.profile);
  });
}

class SummaryPane final : public SheetPane {
 public:
  explicit SummaryPane(const ProfileContext& context)
      : context_(context), model_(context.model), follower_(model_), preview_(model_) {}

  void draw(const Area& area) override {
    const auto link = std::ranges::find(links_, model_.selected());
    if (follower_.selection_changed() && link != links_.end()) sheet_.move_to(link - links_.begin());
    SheetPane::draw(preview_.draw(area, Preview::Room::always));
  }
  Bindings bindings() override {
    return {
        {"Enter Right l", "go there", "go to its source, or else to its callers", [this] { sheet_.open(); }}};
  }
  Line status() override { return model_.selected() == Spot() ? Line() : model_.describe(model_.selected()); }
  std::string command() override { return model_.command({}); }

 private:
  static constexpr std::size_t kFunctions = 10;

  std::size_t version() const override { return model_.version(); }

  void add_link(const Lines& lines, const Spot& spot) {
    if (spot == Spot()) return sheet_.add(lines);
    links_.push_back(spot);
    sheet_.add(lines, {[this, spot] { follower_.select(spot); }, [this] { context_.show_details(); }});
  }

  void add_rows(const Lines& table, std::span<const profile::Row> rows) {
    if (rows.empty()) return;
    sheet_.add_part({table.front()});
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const profile::Row& each = rows[row];
      add_link({table[row + 1]},
               each.function.valid() ? Spot{each.function} : Spot{.file = each.file, .line = each.line});
    }
  }

  Spot spot_of(const Finding& finding) const {
    const profile::Symbols& symbols = model_.symbols();
    const auto file = std::ranges::find(symbols.files(), finding.file);
    if (finding.line != 0 && file != symbols.files().end())
      return {.file = profile::FileId(file - symbols.files().begin()), .line = finding.line};
    const auto function = std::ranges::find(symbols.functions(), finding.name, &profile::Function::name);
    if (finding.name.empty() || function == symbols.functions().end()) return {};
    return {profile::FunctionId(function - symbols.functions().begin())};
  }

  void add_warnings(int width) {
    std::vector<Warning> warnings = model_.history().contents().warnings;
    for (const std::string& text : model_.profile().warnings) warnings.push_back({text});
    sheet_.add_part(printed(width, [&](Output& out, const views::Terminal& terminal) {
      for (const Warning& warning : warnings) print_note(out, terminal, "Warning: " + describe(warning));
    }));
  }

  void add_runs(int width) {
    const profile::Runs& runs = *model_.history().contents().runs;
    if (runs.profiles.size() < 2 && model_.profile().benchmark.run_times.empty()) return;
    std::vector<profile::RunChoice> choices;
    choices.reserve(runs.profiles.size());
    for (const profile::Profile& run : runs.profiles) choices.push_back({&run, run.name});
    const Lines table = printed(width, views::runs_table(choices));
    sheet_.add_part({table.front()});
    for (std::size_t run = 0; run < choices.size(); ++run) {
      sheet_.add({table[run + 1]},
                 {{}, [this, name = std::string(choices[run].name)] {
                    context_.change([&](analysis::ProfileRequest& request) { request.run = name; });
                  }});
    }
  }

  void lay_out(int width) override {
    const formats::Contents& contents = model_.history().contents();
    const profile::Profile& profile = model_.profile();
    const views::ProfileSummary summary{contents.name,
                                        contents.format,
                                        *contents.runs,
                                        profile,
                                        model_.metric(),
                                        model_.sources(),
                                        {},
                                        contents.recording,
                                        model_.figures().sums};

    Figures& figures = model_.figures();
    std::optional<views::TopTable> top;
    views::Table top_table;
    Lines heading;
    const auto find_top = [&] {
      top.emplace(summary.sums, summary.metric, profile::Grouping::function, profile::Order::self,
                  kFunctions);
      top_table = top->columns().build();
    };
    // The heading is first, so that this thread is likely to take it: a helper is kept to fewer cores for
    // sharing out a long timeline. The status row is drawn later, but needs sums of its own.
    summary.sums.side_by_side({[&] { heading = heading_of(summary, width); }, find_top,
                               [&] { figures.findings(); }, [&] { figures.costliest_lines(); },
                               [&] { status(); }});

    links_.clear();
    sheet_.add_part(printed(
        width, [&](Output& out, const views::Terminal& terminal) { print_held(out, terminal, profile); }));
    sheet_.add_gap();
    for (const Finding& finding : figures.findings()) {
      add_link(
          printed(width, [&](Output& out,
                             const views::Terminal& terminal) { print_findings(out, terminal, {finding}); }),
          spot_of(finding));
    }
    if (profile.tree.size() == 1) add_warnings(width);

    const views::CostliestLines& lines = figures.costliest_lines();
    const auto source = [&](profile::FileId file) -> const std::optional<SourceFile>& {
      return model_.source(file).file;
    };
    add_rows(printed(width, lines.table(summary, {.width = static_cast<std::size_t>(width)}, source)),
             lines.rows);
    add_rows(printed(width, top_table), top->rows());
    sheet_.add_part(heading);
    add_runs(width);
    if (profile.tree.size() > 1) add_warnings(width);
    const auto link = std::ranges::find(links_, model_.selected());
    sheet_.put_cursor(link == links_.end() ? 0 : link - links_.begin());
  }

  ProfileContext context_;
  ProfileModel& model_;
  Follower follower_;
  Preview preview_;
  std::vector<Spot> links_;  ///< What the first links of the sheet select.
};

}  // namespace

std::unique_ptr<Pane> make_summary_pane(const ProfileContext& context) {
  return std::make_unique<SummaryPane>(context);
}

}  // namespace spent::terminal
