#include <algorithm>

#include "analysis/kernel_times.h"
#include "analysis/pricing.h"
#include "base/threads.h"
#include "cli/explore/session.h"
#include "cli/explore/wording.h"
#include "cli/jobs/job_options.h"
#include "profile/prices.h"
#include "terminal/jobs/jobs_model.h"
#include "terminal/program/program_screen.h"

namespace spent::cli {
namespace {

class ExploreCommand final : public Command {
 public:
  Description describe() const override {
    return {"explore",
            "Walk through your jobs, a profile or a program in the terminal",
            {"spent explore", "spent explore Rprof.out", "spent explore 41207 spent-41207",
             "spent explore march.sacct recordings/ --rate 0.04", "perf script | spent explore -"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(
        paths_, "Profiles, recordings, accounting logs, programs or ids of jobs; with none, Slurm is asked"));
    options.back().optional = true;
    profile_.declare(options);
    jobs_.declare(options);
    options.push_back(time_zone_option(profile_.input.time_zone));
  }

  int run() override {
    require_terminal(paths_.empty() ? "spent jobs" + jobs_.arguments() : "spent" + input_words(paths_));
    load();
    const analysis::Prices prices = analysis::price_inputs(inputs_, {}, false);

    terminal::Shell shell;
    std::vector<std::unique_ptr<terminal::Screen>> screens;
    std::vector<terminal::RecordedProfile> recordings;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      const formats::Contents& input = inputs_[index];
      print_warnings(input.warnings);
      if (input.program) {
        screens.insert(screens.begin(), program_screen(shell, input));
      } else if (input.runs) {
        auto screen = profile_screen(shell, input, prices.bills.contains(index));
        recordings.push_back({input, screen.get()});
        screens.push_back(std::move(screen));
      }
    }
    if (loaded_) shell.add(jobs_screen(shell, std::move(recordings)));
    for (std::unique_ptr<terminal::Screen>& screen : screens) shell.add(std::move(screen));
    run_in_terminal(shell);
    return 0;
  }

 private:
  /// Slurm is asked if there is no file, or if jobs are asked for and no file has any.
  void load() {
    std::erase_if(paths_, [&](const std::string& path) {
      const std::vector<std::string> ids = jobs_named_by({path});
      std::ranges::copy(ids, std::back_inserter(jobs_.filter.ids));
      return !ids.empty();
    });
    jobs::Filter filter = jobs_.filter.filter(profile_.input.time_zone);
    profile_.input.site = jobs_.site.reader();
    if (!paths_.empty()) inputs_ = profile_.load(paths_);
    const auto logs =
        std::ranges::find_if(inputs_, [](const formats::Contents& input) { return input.jobs != nullptr; });
    if (logs != inputs_.end()) {
      log_paths_ = inputs_.size() == 1 ? paths_ : logs->paths;
      add_what_slurm_knows(*logs, filter);
      loaded_ = {*logs, filter};
    } else if (paths_.empty() || jobs_.all_users || !jobs_.filter.arguments().empty()) {
      loaded_ = jobs_.load({}, profile_.input);
      inputs_.push_back(loaded_->logs);
    }
  }

  std::string zone_words() const { return option_words("--timezone", {profile_.input.time_zone}); }

  /// One that has a price opens on its core-hours, unless they are too few to show for each line.
  std::unique_ptr<terminal::ProfileScreen> profile_screen(terminal::Shell& shell,
                                                          const formats::Contents& input, bool priced) const {
    analysis::ProfileRequest request = profile_;
    request.threads = threads_for(profile_.input.threads);
    const auto has_hours = [](const profile::Profile& run) {
      const profile::Metric* hours = run.find_metric(profile::kCoreHoursMetric);
      return hours != nullptr && hours->total() >= 1;
    };
    if (request.metric.empty() && priced && std::ranges::all_of(input.runs->profiles, has_hours))
      request.metric = profile::kCoreHoursMetric;
    const std::string words = input_words(inputs_.size() == 1 ? paths_
                                          : profile_.merge    ? input.paths
                                                              : std::vector{input.name});
    return std::make_unique<terminal::ProfileScreen>(
        shell, input, request,
        profile_wording(
            profile_, words,
            priced ? option_words("--jobs", log_paths_) + jobs_.site.core_arguments() + zone_words() : ""));
  }

  std::unique_ptr<terminal::Screen> program_screen(terminal::Shell& shell,
                                                   const formats::Contents& input) const {
    std::string command = "spent program" + input_words({input.name});
    for (const formats::Contents& other : inputs_)
      command += analysis::has_kernel_times(other) ? input_words({other.name}) : "";
    return make_program_screen(shell, input, analysis::kernel_times(*input.program, inputs_),
                               {command, command + " --tree"});
  }

  std::unique_ptr<terminal::Screen> jobs_screen(terminal::Shell& shell,
                                                std::vector<terminal::RecordedProfile> recordings) const {
    const auto load_again = [this] {
      require_readable_again(log_paths_);
      return jobs_.load(log_paths_, profile_.input).logs;
    };
    const auto command = [this](const analysis::JobsRequest& request, const jobs::Calendar& calendar,
                                const std::string& sort) {
      return "spent jobs" + input_words(log_paths_) + (jobs_.all_users ? " --all-users" : "") +
             jobs_words(request, calendar, sort) + jobs_.site.arguments() + zone_words();
    };
    return make_jobs_screen(
        shell, {loaded_->logs, loaded_->filter, loaded_->is_own, load_again, command, std::move(recordings)});
  }

  std::vector<std::string> paths_;
  ProfileOptions profile_;
  JobOptions jobs_;
  std::vector<formats::Contents> inputs_;
  std::optional<LoadedJobs> loaded_;
  std::vector<std::string> log_paths_;  ///< Empty for jobs from Slurm.
};

}  // namespace

void add_explore_commands(Commands& commands) { commands.push_back(std::make_unique<ExploreCommand>()); }

}  // namespace spent::cli
