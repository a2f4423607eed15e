#include "targets/targets.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include "base/lines.h"
#include "formats/accounting/site_file.h"
#include "formats/load.h"
#include "formats/recording/journal.h"
#include "formats/recording/manifest.h"
#include "formats/registry.h"
#include "formats/syslog/normaliser.h"
#include "jobs/advice/script.h"
#include "targets/uses.h"
#include "views/profile/top_table.h"

namespace spent::fuzz {
namespace {

template <class Action>
void unless_refused(Action action) {
  try {
    action();
  } catch (const Error&) {
    return;
  }
}

void show(const formats::Contents& contents, std::string_view bytes, Views views) {
  constexpr std::size_t kPrime = 1009;
  const std::size_t hash = std::hash<std::string_view>()(bytes);
  const std::vector<Use> uses = contents.runs   ? profile_uses(contents, hash / kPrime)
                                : contents.jobs ? jobs_uses(contents, hash / kPrime)
                                                : program_uses(contents);
  for (std::size_t index = 0; index < uses.size(); ++index) {
    if (views == Views::one && index != hash % kPrime % uses.size()) continue;
    Output out;
    unless_refused([&] { uses[index](out); });
  }
}

jobs::Site site_of(std::string_view yaml) {
  Input input = Input::from_bytes(yaml, "site.yaml");
  return formats::accounting::read_site_file(input);
}

void read_as(std::string_view format, std::string_view bytes, Views views) {
  Input input = Input::from_bytes(bytes, "input");
  formats::ReadOptions options{.format = std::string(format), .threads = 1, .time_zone = "UTC"};
  if (bytes.size() % 2 == 0) {
    options.site = [] { return site_of("{billing_hour: 0.04, core_watts: 12, grams_per_kwh: 230}"); };
  }
  // These two read differently for `top`, which then counts as one more view.
  const bool for_top = (format == "pprof" || format == "callgrind") &&
                       (views == Views::all || std::hash<std::string_view>()(bytes) % 4 == 0);
  if (!for_top || views == Views::all) show(formats::load(input, options), bytes, views);
  if (!for_top) return;

  options.needs.only_table = bytes.size() % 2 == 0 ? profile::Grouping::function : profile::Grouping::line;
  Input again = Input::from_bytes(bytes, "input");
  const formats::Contents flat = formats::load(again, options);
  const profile::Profile& run = flat.runs->profiles.front();
  const views::TopTable top(run, run.metric(), *options.needs.only_table, profile::Order::total, 0);
  Output out;
  show_table(out, top.columns().build());
}

void read_detected(std::string_view bytes, Views views) { read_as("", bytes, views); }

void read_site(std::string_view bytes, Views views) {
  Input input = Input::from_bytes(
      "JobID|User|Account|Partition|State|Submit|Start|End|Elapsed|TotalCPU|NCPUS|AllocTRES\n"
      "1|ann|ecology|gpu|COMPLETED|1772359200|1772359200|1772362800|01:00:00|10:00|4|"
      "billing=9,cpu=4,mem=8G,node=1,gres/gpu=1,gres/gpu:a100=1\n",
      "input");
  const formats::ReadOptions options{
      .threads = 1, .time_zone = "UTC", .site = [&] { return site_of(bytes); }};
  show(formats::load(input, options), bytes, views);
}

void read_script(std::string_view bytes, Views /*views*/) {
  jobs::Script script(bytes);
  script.job_name();
  script.apply({{"--cpus-per-task", "1", {}}, {"--mem", "2G", {"--mem-per-cpu"}}, {"--time", "10:00", {}}},
               bytes.size() % 2);
  script.diff("job.sh");
}

void convert_lines(std::string_view bytes, formats::syslog::OutputFields fields) {
  formats::syslog::Normaliser normaliser(std::move(fields));
  while (!bytes.empty()) {
    // A copy of the exact size, so that a read past the line is caught.
    const std::string_view line = take_line(bytes);
    const std::vector<char> alone(line.begin(), line.end());
    JsonLines json;
    if (!normaliser.convert({alone.data(), alone.size()}, json)) continue;
    json.end_line();
    require_json(json.bytes());
  }
}

void normalise(std::string_view bytes, Views /*views*/) { convert_lines(bytes, {}); }

void read_config(std::string_view bytes, Views /*views*/) {
  convert_lines(
      "<14>2026-03-01T10:00:00+01:00 node1 lmod[7]: lmod:: username=ann, cluster=c, jobid=1, "
      "userload=yes, module=R/4.2, fn=/apps/R.lua",
      formats::syslog::parse_config(std::string(bytes), "input").fields);
}

/// A recording in a temporary folder, with a small profile for each way in which samples are placed.
class RecordingFolder {
 public:
  RecordingFolder() {
    std::filesystem::create_directories(path_);
    write("Rprof.out", "sample.interval=1000\n\"f\" \"main\" \n\"g\" \"main\" \n\"main\" \n");
    write("stacks.folded", "main;f 3\n");
    write("perf.txt", "a 7/8 0.5: 9000000 cpu-clock:\n\t10 f (/a)\n\t20 main (/a)\n\n");
    write("spans.json", R"([{"ph": "X", "name": "f", "pid": 7, "tid": 7, "ts": 5, "dur": 90000}])");
    write("main.cpuprofile", R"({"nodes": [{"id": 1, "callFrame": {"functionName": "f"}}], "startTime": 0,
                                 "endTime": 9000, "samples": [1, 1], "timeDeltas": [1000, 4000]})");
  }
  RecordingFolder(const RecordingFolder&) = delete;
  RecordingFolder& operator=(const RecordingFolder&) = delete;
  ~RecordingFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  formats::Contents load(std::string_view manifest, std::string_view journal) const {
    write(formats::recording::kManifestName, manifest);
    write(formats::recording::kJournalName, journal);
    return formats::load({path_}, {.threads = 1}).front();
  }

 private:
  void write(std::string_view name, std::string_view bytes) const {
    // Some file systems write a file to disk at once if it was emptied and filled again.
    std::filesystem::remove(path_ / name);
    std::ofstream(path_ / name) << bytes;
  }

  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / fmt::format("spent-fuzz-{}", getpid());
};

const RecordingFolder& recording_folder() {
  static const RecordingFolder folder;
  return folder;
}

void read_recording(std::string_view bytes, Views views) {
  constexpr std::string_view kJournal =
      "process\t0\t7\t1\tR\nstacks\t0\t7\t0\tr\tRprof.out\nuse\t0\t9000\t7\t5000\t0\t1\t0\t0\n";
  show(recording_folder().load(bytes, kJournal), bytes, views);
}

/// Of a run that ended, or of one that was killed, whose length the journal gives.
void read_usage(std::string_view bytes, Views views) {
  const std::string manifest = fmt::format(
      R"({{"format": "spent-recording", "version": 2, "usage": "usage.tsv", "profiles": [], "sources": {{}},
           "run": {{{}}}, "task": {{"host": "a", "epoch": 0, "monotonic": 0}}}})",
      bytes.size() % 2 == 0 ? R"("cores": 4, "wall_seconds": 1, "exit_status": 0)" : "");
  show(recording_folder().load(manifest, bytes), bytes, views);
}

using Target = std::function<void(std::string_view bytes, Views views)>;

const std::map<std::string_view, Target>& targets() {
  static const auto all = [] {
    std::map<std::string_view, Target> named{
        {"detect", read_detected},     {"normalise", normalise}, {"normalise-config", read_config},
        {"recording", read_recording}, {"journal", read_usage},  {"site", read_site},
        {"script", read_script}};
    for (const formats::Format& format : formats::all_formats()) {
      named[format.name] = std::bind_front(read_as, format.name);
    }
    return named;
  }();
  return all;
}

}  // namespace

std::vector<std::string> target_names() {
  std::vector<std::string> names;
  for (const auto& [name, target] : targets()) names.emplace_back(name);
  return names;
}

void run_target(std::string_view name, std::string_view bytes, Views views) {
  const auto found = targets().find(name);
  if (found == targets().end()) throw std::invalid_argument("no fuzz target is called " + std::string(name));
  unless_refused([&] { found->second(bytes, views); });
}

}  // namespace spent::fuzz
