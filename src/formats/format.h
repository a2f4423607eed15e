#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "base/input.h"
#include "base/value.h"

namespace spent::profile {
struct Profile;
struct Runs;
enum class Grouping : std::uint8_t;
}  // namespace spent::profile
namespace spent::jobs {
class Ledger;
struct Job;
struct Site;
enum class Name : std::uint32_t;
}  // namespace spent::jobs
namespace spent::program {
class Program;
}

namespace spent::formats {

/// Lets a reader leave out what a command will not look at. The default is everything.
struct Needs {
  /// Of a profile, nothing but the unfiltered costs by this grouping, so perhaps no stacks.
  std::optional<profile::Grouping> only_table;
  /// Of each job's names, only these.
  std::optional<std::vector<jobs::Name jobs::Job::*>> only_names;
  /// Of the jobs that are not billed, only how many there are.
  bool only_counts = false;
};

struct ReadOptions {
  std::string format;  ///< Empty: found from the content.
  bool strict = false;
  unsigned threads = 0;   ///< 0: the cores that the process may use. Readers never see 0.
  std::string time_zone;  ///< Of times that are written without one; empty: the machine's.
  Input::Progress progress;
  Needs needs;
  /// What is known of the cluster; called only if there are accounting logs.
  std::function<jobs::Site()> site;
};

/// What was read. Exactly one of the three models is set.
struct Contents {
  std::string name;                ///< As the user gave it; the first, if there are several.
  std::vector<std::string> paths;  ///< The files read. Accounting logs share one Contents.
  bool is_live = false;            ///< It came from the scheduler just now, and from no file.
  std::string format;
  std::vector<Warning> warnings;

  std::shared_ptr<profile::Runs> runs;
  std::shared_ptr<jobs::Ledger> jobs;
  std::shared_ptr<program::Program> program;

  /// For a recording: what is known of the run, and the saved copy of each source that it names.
  Value::Object recording;
  std::map<std::string, std::filesystem::path> saved_sources;

  /// Adds an empty run. The reference holds until the next call.
  profile::Profile& add_run(std::string run_name = {});
};

/// All that a reader is given.
struct Reading {
  Input& input;
  const ReadOptions& options;
  Diagnostics& diagnostics;
  /// Its format is already set. An accounting reader finds the jobs of earlier files here and adds to them.
  Contents& contents;
};

enum class Model : std::uint8_t { profile, jobs, program };

struct Format {
  std::string_view name;
  Model model = Model::profile;
  /// Whether the format starts at the start of `head`: up to 64 KiB, which may end anywhere. The loader
  /// also tries it at each of the first lines, to pass over a prompt or a banner.
  bool (*sniff)(std::string_view head) = nullptr;
  void (*read)(Reading& reading) = nullptr;
  /// A format with no mark of its own is tried only when no other fits.
  bool loose = false;
};

}  // namespace spent::formats
