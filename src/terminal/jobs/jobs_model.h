#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include <string>
#include <vector>

#include "analysis/jobs.h"
#include "terminal/profile/profile_screen.h"

namespace spent::terminal {

/// A profile that may have been recorded in one of the jobs.
struct RecordedProfile {
  formats::Contents contents;
  ProfileScreen* screen = nullptr;
};

/// What the view of jobs needs of the command line.
struct JobsSource {
  formats::Contents logs;
  jobs::Filter filter;
  bool is_own = false;  ///< They are one user's, from Slurm.
  std::function<formats::Contents()> load_again;
  std::function<std::string(const analysis::JobsRequest&, const jobs::Calendar&, const std::string& sort)>
      command;
  std::vector<RecordedProfile> recordings;
};

/// One step of the way from all the jobs to one: what is kept, and how it is shown.
struct JobsLevel {
  std::string crumb;  ///< "user ann"; empty at the top.
  jobs::Filter filter;
  std::optional<jobs::GroupKey> key;  ///< None for a row for each job.
  std::string sort;
  /// For a card: which of the runs with the filter's id it is.
  bool is_card = false;
  std::optional<jobs::Instant> start;
  std::size_t row = 0;  ///< Where the cursor was.
};

/// What the panes of jobs share: the jobs, and the way down to those in sight.
class JobsModel {
 public:
  explicit JobsModel(JobsSource source);

  const formats::Contents& logs() const { return source_.logs; }
  const jobs::Ledger& ledger() const { return *source_.logs.jobs; }
  bool is_own() const { return source_.is_own; }
  const std::vector<JobsLevel>& levels() const { return levels_; }
  JobsLevel& level() { return levels_.back(); }
  const jobs::Selection& selection();
  const jobs::Group& whole();
  const std::vector<jobs::Group>& groups(jobs::GroupKey key);
  /// The selection's jobs as `spent jobs` lists them, with those that are running or pending where it does.
  std::vector<const jobs::Job*> listed();
  /// Goes up with each change of the selection or of how it is shown.
  std::size_t version() const { return version_; }
  void touch() { ++version_; }

  /// Shows it by the next of account, user and name, or else job by job.
  void descend(std::string crumb, jobs::Filter filter);
  /// Throws Error if no filter can keep that group alone.
  void descend(jobs::GroupKey key, const jobs::Group& group);
  void descend(const jobs::Job& job);
  void ascend();
  /// Stays on the same way.
  void refresh();

  /// Null if no recording of it was given.
  ProfileScreen* recording_of(const jobs::Job* job) const;
  /// The recorded jobs of the selection.
  std::vector<const jobs::Job*> recorded();
  bool has_recordings() const { return !recorded_.empty(); }

  views::accounting::Screen screen(Output& out, const views::Terminal& terminal) const;
  /// For the present level's jobs, with these in place of its way of showing them.
  std::string command(analysis::JobsRequest request, const std::string& sort = "") const;

 private:
  struct Kept {
    std::optional<jobs::Selection> selection;
    std::optional<jobs::Group> whole;
    std::map<jobs::GroupKey, std::vector<jobs::Group>> groups;
  };

  void push(JobsLevel level);
  void find_recordings();

  JobsSource source_;
  std::vector<JobsLevel> levels_;
  std::vector<std::unique_ptr<Kept>> kept_;  ///< For each level.
  std::map<const jobs::Job*, ProfileScreen*> recorded_;
  std::size_t version_ = 0;
};

std::unique_ptr<Pane> make_drill_pane(Shell& shell, Screen& screen, JobsModel& model);
std::unique_ptr<Screen> make_jobs_screen(Shell& shell, JobsSource source);

}  // namespace spent::terminal
