#include "formats/recording/recording.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/remedy.h"
#include "formats/recording/counters.h"
#include "formats/recording/facts.h"
#include "formats/recording/without_usage.h"

namespace spent::formats {
namespace recording {
namespace {

namespace fs = std::filesystem;

/// What srun starts is a child of Slurm's daemon, and what ssh starts runs elsewhere.
bool started_work_elsewhere(const std::vector<Task>& job) {
  const auto launches = [](const Task& task) {
    return std::ranges::any_of(task.journal.processes, [&](const SeenProcess& process) {
      return process.name == "srun" || process.name == "pbsdsh" ||
             (process.name == "ssh" && !task.job.empty());
    });
  };
  return std::ranges::all_of(job, launches);
}

bool lost_its_usage(const Task& task) {
  return task.journal.processes.empty() && task.fact("cpu_seconds") > 0;
}

profile::Holding holding_of(const std::vector<Task>& job) {
  profile::Holding holding{.from = job.front().offset};
  for (const Task& task : job) {
    holding.from = std::min(holding.from, task.offset);
    holding.to = std::max(holding.to, task.offset + task.length());
    if (task.fact("cores") >= 1) holding.cores = std::max(holding.cores, task.fact("cores"));
  }
  return holding;
}

std::string track_prefix(const Task& task, const Attempt& attempt) {
  const std::string job = attempt.jobs.size() > 1 ? fmt::format("job {}: ", task.job) : "";
  const std::optional<double> rank = task.fact("rank");
  return rank ? fmt::format("{}rank {}: ", job, *rank) : job;
}

/// Python 3.8 names the script as it was typed, and its workers name it by its whole path. A copy is named by
/// its checksum, so names that share one are of one source.
Names aliases_in(const Contents& contents) {
  std::map<fs::path, std::string> shortest;
  for (const auto& [name, copy] : contents.saved_sources) {
    std::string& known = shortest.try_emplace(copy, name).first->second;
    if (name.size() < known.size()) known = name;
  }
  Names aliases;
  for (const auto& [name, copy] : contents.saved_sources) {
    if (name != shortest[copy] && name.ends_with("/" + shortest[copy])) aliases[name] = shortest[copy];
  }
  return aliases;
}

void add_run(Attempt& attempt, std::string name, Files& files) {
  RunBuilder builder(aliases_in(files.contents));
  Tally tally;
  bool knows_all_work = true;
  for (std::vector<Task>& job : attempt.jobs) {
    std::ranges::stable_sort(job, {}, [](const Task& task) { return task.fact("rank"); });
    builder.start_job(holding_of(job));
    for (const Task& task : job) {
      join_task(task, track_prefix(task, attempt), files, builder, tally);
      files.progress.step();
    }
    knows_all_work = knows_all_work && !started_work_elsewhere(job);
  }
  if (!knows_all_work) {
    builder.run.warnings.push_back(
        with_remedy("the command started tasks through srun or ssh, and those were not recorded, so it is "
                    "unknown how long cores were idle",
                    Remedy::record_each_task));
  }
  if (std::ranges::any_of(attempt.jobs,
                          [](const auto& job) { return std::ranges::any_of(job, lost_its_usage); })) {
    knows_all_work = false;
    files.diagnostics.damage(
        0, fmt::format("a task used CPU time, but its {} is empty or missing, so it is unknown "
                       "how long cores were idle; copy the recording again",
                       kJournalName));
  }
  builder.run.name = std::move(name);
  builder.run.timeline.counters = counters_of(attempt);
  Contents& contents = files.contents;
  const profile::Profile& run = contents.add_run() = builder.finish(knows_all_work);
  contents.format = tally.formats.size() == 1 ? *tally.formats.begin() : "recording";
  contents.recording = facts_of(attempt, tally, run.metric().total());
}

void add_runs(std::vector<Manifest> manifests, Files& files) {
  std::vector<Task> tasks;
  std::set<std::string> notes;
  files.progress.expect(manifests.size(), "task");
  for (Manifest& manifest : manifests) {
    for (const std::string& note : manifest.notes) {
      if (notes.insert(note).second) files.diagnostics.warn(0, note);
    }
    Journal journal = files.journal(manifest.usage);
    tasks.emplace_back(std::move(manifest), std::move(journal));
  }
  std::vector<Attempt> attempts = attempts_of(std::move(tasks));
  for (std::size_t index = 0; index < attempts.size(); ++index)
    add_run(attempts[index], attempts.size() > 1 ? fmt::format("attempt {}", index + 1) : "", files);
  if (attempts.size() > 1) files.contents.runs->preferred = attempts.size() - 1;
}

Contents read_all(std::vector<Manifest> manifests, Files& files) {
  for (const Manifest& manifest : manifests) {
    for (const auto& [name, copy] : manifest.sources) files.add_source(name, copy);
  }
  if (manifests.front().usage.empty()) {
    add_runs_without_usage(manifests.front(), files);
    files.contents.recording = manifests.front().run;
  } else {
    add_runs(std::move(manifests), files);
  }
  if (std::string warning = early_end(files.contents.recording); !warning.empty())
    files.diagnostics.warn(0, std::move(warning));
  return files.finish();
}

void add_other_tasks(const fs::path& folder, std::vector<Manifest>& manifests, Diagnostics& diagnostics) {
  std::error_code none;
  if (fs::is_symlink(folder / kTasksFolder, none)) return;
  std::set<fs::path> tasks;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / kTasksFolder, none)) {
    if (entry.is_directory(none) && !entry.is_symlink(none)) tasks.insert(entry);
  }
  for (const fs::path& task : tasks) {
    try {
      std::optional<Manifest> manifest = read_manifest(task);
      if (!manifest || manifest->usage.empty()) throw Error(task.native() + ": it has written nothing");
      manifests.push_back(std::move(*manifest));
    } catch (const Error& error) {
      diagnostics.damage(0, fmt::format("skipped a task: {}", error.what()));
    }
  }
}

}  // namespace
}  // namespace recording

std::optional<Contents> load_recording(const std::filesystem::path& folder, const ReadOptions& options) {
  std::optional<recording::Manifest> first = recording::read_manifest(folder);
  if (!first) return std::nullopt;
  recording::Files files(folder, options);
  std::vector<recording::Manifest> manifests{std::move(*first)};
  recording::add_other_tasks(folder, manifests, files.diagnostics);
  return recording::read_all(std::move(manifests), files);
}

Contents load_task(const std::filesystem::path& folder, recording::Manifest manifest) {
  recording::Files files(folder, {.threads = 1});
  return recording::read_all({std::move(manifest)}, files);
}

}  // namespace spent::formats
