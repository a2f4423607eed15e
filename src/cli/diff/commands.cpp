#include <algorithm>
#include <array>
#include <functional>

#include "analysis/compare.h"
#include "cli/explore/session.h"
#include "cli/profile/profile_options.h"
#include "cli/report/withheld.h"
#include "terminal/diff/diff_model.h"
#include "views/diff/answer.h"
#include "views/html/diff/diff_document.h"
#include "views/profile/top_table.h"

namespace spent::cli {
namespace {

using namespace profile::diff;

constexpr int kGateTripped = 3;

class DiffCommand : public Command {
 public:
  Description describe() const override {
    return {"diff",
            "Show what changed between two profiles, and whether it is more than noise",
            {"spent diff before.out after.out", "spent diff before.out after.out --by line -o diff.html",
             "spent diff main-runs/ branch-runs/ --fail-over 5% --format markdown"}};
  }

  void declare(Options& options) override {
    options.insert(
        options.end(),
        {{"old", &arguments_[kOld], "OLD", "A profile or recording, or a folder with several runs", {}, true},
         {"new", &arguments_[kNew], "NEW", "The same, after the change", {}, true},
         {"--old", &paths_[kOld], "FILE", "A run of the old side; may be repeated"},
         {"--new", &paths_[kNew], "FILE", "A run of the new side; may be repeated"},
         {"--by", &by_, "GROUP", "What a row is", {"function", "line", "file", "module", "dataset"}},
         {"--sort", &sort_, "COST", "The cost to compare, without or with callees", {"self", "total"}},
         {"-n,--rows", &rows_, "N", "How many rows; 0 for all (default: 20, and all in JSON and CSV)"},
         {"--normalise", &normalise_, "", "Compare shares of each profile instead of amounts"},
         {"--fail-over", &fail_over_, "PERCENT",
          "Exit with status 3 on a significant regression beyond this, or a failed run"},
         {"-o,--output", &report_path_, "FILE", "Also write an HTML report with a differential flame graph"},
         {"--explore", &explore_, "",
          "Walk through the table and the differential flame graph in the terminal"},
         format_option(format_)});
    shared_.declare(options);
    // Several files are repeats, not parts of one run, and no source is shown. A stretch of time is not
    // the same work on both sides.
    std::erase_if(options, [](const Option& option) {
      constexpr std::array kLeftOut{"--merge", "--source", "--expr", "--window"};
      return std::ranges::count(kLeftOut, option.names) > 0;
    });
  }

  int run() override {
    const OldAndNew<std::string> names{take_paths(kOld), take_paths(kNew)};
    shared_.check_patterns();
    if (explore_ && (fail_over_ || !format_.empty() || !report_path_.empty()))
      throw UsageError("--explore is for people, and --fail-over, --format and -o for scripts: choose one");
    if (explore_) require_terminal("spent diff" + side_words());
    const Request request{shared_.run, shared_.metric, shared_.filter, normalise_};
    std::vector<std::string> all_paths = paths_[kOld];
    all_paths.insert(all_paths.end(), paths_[kNew].begin(), paths_[kNew].end());
    analysis::Compared compared = compare_as(request, all_paths);
    const Comparison& comparison = compared.comparison;
    if (by_ == "dataset" && comparison.datasets.empty()) {
      throw Error("--by dataset needs run times on both sides, as futhark bench --json writes them");
    }
    if (explore_) return explore(std::move(compared), names, all_paths);
    views::diff::Outline outline{comparison, names, {}, compared.warnings};
    if (fail_over_) add_gate(outline);
    print_warnings(outline.warnings);

    if (!report_path_.empty()) write_report(outline, compared.files_read);
    const int status = outline.gate && outline.gate->tripped() ? kGateTripped : 0;
    try {
      if (report_path_ != "-") write_answer(outline);
    } catch (const ClosedPipe&) {
      return status;  // `| head` must not turn a failed gate into a pass.
    }
    return status;
  }

 private:
  /// Gathers a side's paths, and returns its name.
  std::string take_paths(std::size_t side) {
    std::vector<std::string>& paths = paths_[side];
    if (!arguments_[side].empty()) paths.insert(paths.begin(), arguments_[side]);
    if (paths.empty())
      throw UsageError(fmt::format("{} is missing; see spent diff --help", side == kOld ? "OLD" : "NEW"));
    return paths.size() == 1 ? paths.front() : paths.front() + ", …";
  }

  analysis::Compared compare_as(const Request& request, const std::vector<std::string>& all_paths) const {
    return shared_.input.read(all_paths, [&](const auto& /*paths*/, const auto& reading) {
      return analysis::compare_profiles(paths_, reading, request);
    });
  }

  std::string side_words() const {
    if (paths_[kOld].size() == 1 && paths_[kNew].size() == 1)
      return input_words(paths_[kOld]) + input_words(paths_[kNew]);
    return option_words("--old", paths_[kOld]) + option_words("--new", paths_[kNew]);
  }

  std::string command_for(const Request& request, const views::diff::Listing& listing, bool page) const {
    ProfileOptions options = shared_;
    options.metric = request.metric;
    options.filter = request.filter;
    const std::string by(listing.grouping ? views::grouping_name(*listing.grouping) : "dataset");
    return "spent diff" + side_words() + options.as_typed() + (normalise_ ? " --normalise" : "") +
           (by == "function" ? "" : " --by " + by) +
           (listing.order == profile::Order::total ? " --sort total" : "") + (page ? " -o diff.html" : "");
  }

  int explore(analysis::Compared compared, const OldAndNew<std::string>& names,
              const std::vector<std::string>& all_paths) const {
    print_warnings(compared.warnings);
    const auto compare = [&](const Request& request) {
      require_readable_again(all_paths);
      return compare_as(request, all_paths);
    };
    terminal::Shell shell;
    shell.add(make_diff_screen(shell, std::move(compared),
                               {names, compare, std::bind_front(&DiffCommand::command_for, this)},
                               listing()));
    run_in_terminal(shell);
    return 0;
  }

  void add_gate(views::diff::Outline& outline) const {
    outline.gate = check_gate(outline.comparison, *fail_over_);
    if (outline.comparison.method == Method::none && outline.gate->untested == Untested::no) {
      outline.warnings.push_back({"the noise is unknown, so the gate goes by its threshold alone"});
    }
  }

  views::diff::Listing listing() const {
    views::diff::Listing listing{.order = order_named(sort_), .rows = rows_};
    if (by_ != "dataset") listing.grouping = grouping_named(by_);
    return listing;
  }

  void write_report(const views::diff::Outline& outline, const std::vector<std::string>& files_read) const {
    views::html::Report report;
    views::html::add_diff(report, outline, listing());
    print_withheld(report.save(report_path_, files_read, shared_.input.thread_count()));
    print_written(report_path_);
  }

  void write_answer(const views::diff::Outline& outline) const {
    Output out = Output::standard_output();
    views::diff::write_answer(out, outline, listing(), views::table_format(format_));
    out.finish();
  }

  OldAndNew<std::string> arguments_;
  OldAndNew<std::vector<std::string>> paths_;
  ProfileOptions shared_;
  bool normalise_ = false;
  bool explore_ = false;
  std::string by_;
  std::string sort_;
  std::string format_;
  std::string report_path_;
  std::optional<std::size_t> rows_;
  std::optional<double> fail_over_;
};

}  // namespace

void add_diff_commands(Commands& commands) { commands.push_back(std::make_unique<DiffCommand>()); }

}  // namespace spent::cli
