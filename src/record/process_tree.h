#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/recording/journal.h"
#include "record/proc_files.h"

namespace spent::record {

/// A process under the command. Times are in microseconds.
struct Process {
  pid_t id = 0;
  pid_t parent = 0;
  std::string name;  ///< Of its executable, never its arguments.
  double start = 0;
  double cpu = 0;
  double busy_cores = 0;  ///< Between the last two looks.
};

/// Follows the usage of every process under spent, which adopts those whose parents end.
class ProcessTree {
 public:
  /// What runs already is not followed.
  explicit ProcessTree(formats::recording::JournalWriter& journal);

  void ignore(pid_t helper) { others_.insert(helper); }
  /// The command is reaped by whoever waits for it; adopted processes are reaped here.
  void set_command(pid_t command) { command_ = command; }

  void look(double now);
  /// Writes what was used since the last time, as of the last look.
  void write_down();
  /// Also writes off those that still run.
  void finish();

  /// Without those under another `spent record`, which profiles them itself.
  std::vector<const Process*> running() const;
  double cpu() const { return cpu_; }
  /// Of any one process.
  double peak_resident() const { return peak_resident_; }

 private:
  struct Followed : Process {
    bool is_under_recorder = false;
    ProcessStatus status;
    Traffic traffic;
    std::map<pid_t, ThreadTimes> threads;
    /// The part of its children's use that is written down elsewhere.
    double explained_cpu = 0;
    Traffic explained_traffic;
    // Not yet written down.
    formats::recording::ProcessUse use;
    std::map<pid_t, ThreadTimes> thread_uses;
    std::map<pid_t, double> thread_shares;  ///< CPU time between the last two looks.
    double written_resident = 0;
    /// Once it has ended: when that was noticed, and how much more CPU time it can have used.
    std::optional<double> end;
    double room = 0;
  };

  void discover();
  void read(Followed& process, double now);
  void rename(Followed& process, const ProcessStatus& status);
  void end(Followed& process, double now);
  Followed* heir_of(const Followed& process);
  void share_out_children(Followed& parent);
  void add_cpu(Followed& process, double cpu);
  void write_down(Followed& process);
  void write_off(Followed& process);

  formats::recording::JournalWriter& journal_;
  std::string own_program_;
  std::list<Followed> followed_;  ///< Parents before their children.
  std::map<pid_t, Followed*> by_id_;
  std::set<pid_t> others_;
  pid_t command_ = 0;
  double last_look_ = 0;
  double cpu_ = 0;
  double peak_resident_ = 0;
};

}  // namespace spent::record
