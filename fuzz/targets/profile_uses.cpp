#include "formats/exporter.h"
#include "profile/callers.h"
#include "profile/selection.h"
#include "targets/uses.h"
#include "views/diff/answer.h"
#include "views/html/diff/diff_document.h"
#include "views/html/profile/profile_document.h"
#include "views/profile/callers_view.h"
#include "views/profile/events_table.h"
#include "views/profile/source_listing.h"
#include "views/profile/summary_view.h"
#include "views/profile/top_table.h"
#include "views/profile/tree_table.h"

namespace spent::fuzz {
namespace {

using views::TableFormat;

constexpr std::size_t kProfileRows = 10;

/// One run and metric of a file, perhaps filtered, with a method for each command.
class Shown {
 public:
  Shown(const formats::Contents& contents, std::size_t choice) : contents_(contents) {
    const auto pick = [&](std::size_t count) { return std::exchange(choice, choice / count) % count; };
    const std::vector<profile::Profile>& runs = contents.runs->profiles;
    if (!runs.empty() && pick(2) == 0) request_.run = runs[pick(runs.size())].name;
    if (pick(3) == 0) request_.filter = {.focus = "[a-m]", .ignore = "z", .hide = "^[d-g]"};
    run_ = profile::select_run(contents.runs, request_.run, request_.filter).profile;
    if (!run_->metrics.empty()) request_.metric = run_->metrics[pick(run_->metrics.size())].name;
    metric_ = &run_->metric(request_.metric);
    grouping_ = static_cast<profile::Grouping>(pick(4));
    variant_ = pick(2) == 0;
  }

  void summary(Output& out) const {
    const views::ProfileSummary summary{
        contents_.name,     contents_.format, *contents_.runs, *run_, *metric_, sources_, "",
        contents_.recording};
    write_profile_summary(out, {}, TableFormat::table, summary, contents_.warnings);
    Output json;
    write_profile_summary(json, {}, TableFormat::json, summary, contents_.warnings);
    require_json(json.text());
  }

  void top(Output& out) const {
    const views::TopTable top(*run_, *metric_, grouping_,
                              variant_ ? profile::Order::self : profile::Order::total, kProfileRows);
    show_table(out, top.columns().build());
    top.print_footer(out, {});
  }

  void tree(Output& out) const {
    const std::vector<profile::TreeNode> nodes = call_tree(*run_, *metric_, {.inverted = variant_});
    show_table(out, views::tree_table(*run_, *metric_, nodes, variant_));
  }

  void callers(Output& out) const {
    const std::vector<profile::Row> rows =
        top_rows(*run_, *metric_, profile::Grouping::function, profile::Order::self);
    if (rows.empty()) return;
    views::write_callers(out, *run_, *metric_, find_function(*run_, rows.front().name),
                         variant_ ? TableFormat::table : TableFormat::json, {});
  }

  void source(Output& out) const {
    std::vector<Warning> warnings;
    views::write_source_listing(out, {}, *run_, *metric_, sources_, {}, warnings);
    show_table(out, views::pieces_table(*run_, *metric_, {}));
  }

  void events(Output& out) const { show_table(out, views::events_table(*run_, *metric_, kProfileRows)); }

  void report(Output& out) const {
    views::html::Report report;
    add_profile(report, {contents_.name, contents_.format, contents_.runs, contents_.warnings,
                         contents_.recording, request_.run, request_.metric, request_.filter, &sources_});
    report.write(out);
  }

  void diff(Output& out) const {
    const profile::diff::Repeat repeat{contents_.name, contents_.runs};
    const profile::diff::Repeats repeats{std::vector(1, repeat), std::vector(variant_ ? 1 : 2, repeat)};
    const profile::diff::Comparison comparison = compare_sides(repeats, request_);
    const views::diff::Outline outline{comparison, {"old", "new"}, check_gate(comparison, 1), {}};
    write_answer(out, outline, {.grouping = grouping_}, variant_ ? TableFormat::table : TableFormat::json);
    views::html::Report report;
    add_diff(report, outline, {});
  }

  void write(Output& out, const formats::Exporter& exporter) const {
    std::vector<Warning> warnings;
    formats::Exporting exporting{*run_, *metric_, contents_.name, sources_, variant_, out, warnings};
    exporter.write(exporting);
  }

 private:
  const formats::Contents& contents_;
  const SourceFinder sources_;  ///< It has no roots, so no file is read.
  profile::diff::Request request_;
  std::shared_ptr<const profile::Profile> run_;
  const profile::Metric* metric_ = nullptr;
  profile::Grouping grouping_ = profile::Grouping::function;
  bool variant_ = false;  ///< A command's second way, such as inverted.
};

}  // namespace

std::vector<Use> profile_uses(const formats::Contents& contents, std::size_t choice) {
  std::vector<Use> uses;
  for (const auto command : {&Shown::summary, &Shown::top, &Shown::tree, &Shown::callers, &Shown::source,
                             &Shown::events, &Shown::report, &Shown::diff}) {
    uses.emplace_back([&contents, choice, command](Output& out) { (Shown(contents, choice).*command)(out); });
  }
  for (const formats::Exporter& exporter : formats::all_exporters()) {
    uses.emplace_back(
        [&contents, choice, &exporter](Output& out) { Shown(contents, choice).write(out, exporter); });
  }
  return uses;
}

}  // namespace spent::fuzz
