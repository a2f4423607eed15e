#include "jobs/advice/step_evidence.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "jobs/advice/reasons.h"
#include "jobs/hosts.h"
#include "jobs/step.h"

namespace spent::jobs {
namespace {

/// The daemons that mpirun starts on each node. The ranks are their children, and count as one task.
constexpr std::array<std::string_view, 7> kLaunchers = {
    "orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_proxy", "pmi_proxy", "mpispawn", "mpid"};

bool is_launcher(std::string_view name) {
  const bool cut = name.size() > 1 && name.ends_with('+');
  if (cut) name.remove_suffix(1);
  return std::ranges::any_of(
      kLaunchers, [&](std::string_view known) { return cut ? known.starts_with(name) : known == name; });
}

class StepReader {
 public:
  StepReader(const Ledger& ledger, Evidence& run) : ledger_(ledger), run_(run), job_(*run.job) {
    for (const Step& step : ledger.steps_of(job_)) {
      if (step.kind == Step::Kind::launched) {
        launched_.push_back(step);
      } else {
        (step.kind == Step::Kind::script ? script_ : external_) = step;
      }
      if (step.outcome == Outcome::out_of_memory) run_.ran_out_of_memory = true;
    }
  }

  void read() {
    if (!script_ && launched_.empty()) {
      run_.why_no_layout = run_.why_no_memory = reason::kNoSteps;
      if (!run_.busy_cores) run_.why_no_cpu = reason::kNoSteps;
      return;
    }
    if (!run_.nodes) run_.nodes = count_nodes();
    if (!run_.nodes) {
      run_.why_no_layout = run_.why_no_memory = reason::kNoNodes;
      return;
    }
    nodes_ = *run_.nodes;
    run_.even = nodes_ == 1 || (script_ && script_->cores &&
                                std::uint64_t{*script_->cores} * nodes_ == job_.cores.value_or(0));
    run_.lopsided = !run_.even && (job_.cores.value_or(0) % nodes_ != 0 || (script_ && script_->cores));
    side_by_side_ = most_at_once([](const Step&) { return 1.0; }) > 1;
    if (!reaches_all_nodes()) {
      run_.why_no_cpu = run_.why_no_memory = reason::kOtherNodes;
      return;
    }
    read_layout();
    read_memory();
  }

 private:
  std::optional<std::uint32_t> count_nodes() const {
    if (job_.cores == 1U || (script_ && script_->cores && job_.cores == *script_->cores)) return 1;
    const auto hosts = static_cast<std::uint32_t>(count_hosts(ledger_.text(job_.hosts)));
    return hosts > 0 ? std::optional(hosts) : std::nullopt;
  }

  bool is_launcher_step(const Step& step) const { return is_launcher(ledger_.text(step.name)); }
  std::uint32_t nodes_of(const Step& step) const {
    return std::clamp(step.nodes.value_or(nodes_), 1U, nodes_);
  }
  /// Such as `srun hostname` before the real work.
  bool is_aside(const Step& step) const {
    return step.wall_seconds && *step.wall_seconds < kBriefSeconds &&
           *step.wall_seconds * 10 < job_.wall_seconds;
  }
  static std::optional<std::uint32_t> tasks_of(const Step& step) {
    if (step.tasks.value_or(0) > 0) return *step.tasks;
    return step.kind == Step::Kind::script || step.cores == 1U ? std::optional(1U) : std::nullopt;
  }

  bool reaches_all_nodes() const {
    return nodes_ == 1 || side_by_side_ || std::ranges::any_of(launched_, [&](const Step& step) {
             return !is_aside(step) && nodes_of(step) + (script_ ? 1 : 0) >= nodes_;
           });
  }

  /// The largest sum over launched steps that ran at one time. Steps without times may all have.
  template <class AmountOf>
  double most_at_once(AmountOf amount_of) const {
    double untimed = 0;
    std::vector<std::pair<std::int64_t, double>> changes;
    double alone = 0;
    for (const Step& step : launched_) {
      const double amount = amount_of(step);
      if (!step.start || !step.wall_seconds) {
        untimed += amount;
      } else if (*step.wall_seconds <= 1) {
        alone = std::max(alone, amount);
      } else {
        // Times are rounded, so a step may seem to start a second before the last one ended.
        changes.emplace_back(std::int64_t{*step.start} + 1, amount);
        changes.emplace_back(std::int64_t{*step.start} + *step.wall_seconds, -amount);
      }
    }
    std::ranges::sort(changes);
    double most = alone;
    double now = 0;
    for (const auto& change : changes) most = std::max(most, now += change.second);
    return most + untimed;
  }

  void read_layout() {
    run_.tasks = run_.request.tasks.value_or(1);
    run_.tasks_assumed = !run_.request.tasks;
    for (const Step& step : launched_) {
      const auto tasks = tasks_of(step);
      if (tasks) run_.tasks = std::max(run_.tasks, *tasks);
      if (is_aside(step)) continue;
      run_.tasks_assumed = false;
      if (run_.busy_cores && step.cpu_seconds && step.wall_seconds)
        run_.busy_cores = std::max(*run_.busy_cores, busy_cores_of(*step.cpu_seconds, *step.wall_seconds));
    }
    if (side_by_side_) run_.why_no_layout = reason::kSideBySide;
    for (const Step& step : launched_) {
      if (run_.why_no_layout.empty()) run_.why_no_layout = obstacle_in(step);
      // A step gets all the job's cores unless srun was told a number, which it would go on asking for.
      if (step.cores && job_.cores && *step.cores < *job_.cores)
        run_.task_cores = std::max(run_.task_cores, *step.cores / tasks_of(step).value_or(1));
    }
  }

  std::string_view obstacle_in(const Step& step) const {
    if (is_launcher_step(step)) return reason::kLauncher;
    if (!tasks_of(step)) return reason::kNoTasks;
    if (is_aside(step)) return {};
    if (nodes_of(step) < nodes_) return reason::kUneven;
    return tasks_of(step) == run_.tasks ? std::string_view() : reason::kUnlikeSteps;
  }

  std::optional<double> total_bytes(const Step& step) const {
    if (step.mem_bytes) return step.mem_bytes.number();
    const auto tasks = step.kind == Step::Kind::external ? std::optional(nodes_) : tasks_of(step);
    if (!step.task_mem_bytes || !tasks) return std::nullopt;
    return *step.task_mem_bytes.number() * *tasks;
  }
  double task_bytes(const Step& step) const {
    return step.task_mem_bytes.number().value_or(total_bytes(step).value_or(0));
  }

  double fullest_node_bytes(const Step& step) const {
    const double total = total_bytes(step).value_or(0);
    const std::uint32_t nodes = nodes_of(step);
    const auto tasks = tasks_of(step);
    if (nodes == 1 || !tasks || *tasks < nodes) return total;
    // Unless they are known to be spread evenly, all the tasks but one for each other node may be together.
    const bool spread = run_.even && *tasks % nodes == 0 && job_.cores.value_or(1) % *tasks == 0;
    return std::min(total, task_bytes(step) * (spread ? *tasks / nodes : *tasks - nodes + 1));
  }

  /// Open MPI runs the first node's ranks in the script, and its daemons on the other nodes only.
  bool avoids_first_node(const Step& step) const { return is_launcher_step(step) && nodes_of(step) < nodes_; }

  bool takes_a_share(const Step& step) const {
    if (is_launcher_step(step) || !step.mem_requested_bytes || !job_.mem_requested_bytes) return false;
    return *step.mem_requested_bytes.number() / nodes_of(step) <
           0.99 * *job_.mem_requested_bytes.number() / nodes_;
  }

  void read_memory() {
    MemoryBounds bounds;
    double launched_task = 0;
    for (const Step& step : launched_) {
      if (step.task_mem_bytes && !total_bytes(step)) run_.why_no_memory = reason::kNoStepTasks;
      if (total_bytes(step).value_or(0) == 0 && !is_aside(step)) return;
      launched_task = std::max(launched_task, task_bytes(step));
    }
    // A script that only waits for its steps may end unsampled; one that does the work must not.
    const double script = script_ ? total_bytes(*script_).value_or(0) : 0;
    if (script_ && script == 0 && script_->cpu_seconds.value_or(kBriefSeconds) >= kBriefSeconds) return;
    const double external = external_ ? task_bytes(*external_) : 0;

    const auto on_node = [&](const Step& step) { return fullest_node_bytes(step); };
    const auto on_first = [&](const Step& step) { return avoids_first_node(step) ? 0 : on_node(step); };
    bounds.job = script + (external_ ? total_bytes(*external_).value_or(0) : 0) +
                 most_at_once([&](const Step& step) { return total_bytes(step).value_or(0); });
    bounds.node = external + std::max(script + most_at_once(on_first), most_at_once(on_node));
    bounds.least = std::max(script, launched_task);
    const double cores = std::max(1U, job_.cores.value_or(1));
    if (run_.even) {
      bounds.core = bounds.node * nodes_ / cores;
    } else if (run_.why_no_layout.empty()) {
      bounds.core = (script + external + launched_task) / std::max(1U, job_.cores.value_or(1) / run_.tasks);
    } else {
      bounds.core = bounds.node;
    }
    run_.memory = bounds;
    run_.steps_share_memory = side_by_side_ || std::ranges::any_of(launched_, [&](const Step& step) {
                                return takes_a_share(step);
                              });
  }

  const Ledger& ledger_;
  Evidence& run_;
  const Job& job_;
  std::optional<Step> script_;
  std::optional<Step> external_;
  std::vector<Step> launched_;
  std::uint32_t nodes_ = 1;
  bool side_by_side_ = false;
};

}  // namespace

void read_steps(const Ledger& ledger, Evidence& run) { StepReader(ledger, run).read(); }

}  // namespace spent::jobs
