#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "base/input.h"

/// What one `spent record` saw, line by line as it happened. docs/recordings.md specifies the lines.
/// Times are microseconds since the command started, and so is all CPU time.
namespace spent::formats::recording {

constexpr std::string_view kJournalName = "usage.tsv";

/// What a process used between two times.
struct ProcessUse {
  double from = 0;
  double to = 0;
  double cpu = 0;
  double children_cpu = 0;  ///< Of children that came and went unseen.
  double resident = 0;      ///< Bytes, at the end.
  double read = 0;
  double written = 0;
};

struct ThreadUse {
  double from = 0;
  double to = 0;
  double cpu = 0;
  double queued = 0;  ///< Runnable, but waiting for a core.
};

struct GpuReading {
  double time = 0;
  double percent = 0;  ///< NaN if the card does not say.
  double bytes = 0;    ///< Likewise.
};

/// By this time, so many of a file's samples had been taken.
struct Anchor {
  double time = 0;
  double samples = 0;
};

/// A file that a profiler wrote.
struct StackFile {
  std::string path;
  std::string profiler;
  std::int64_t process = 0;  ///< 0 if the file names its processes.
  std::int64_t thread = 0;   ///< 0 if it is of the whole process, or names its threads.
  double time = 0;           ///< When it was listed.
  std::vector<Anchor> anchors;
};

struct SeenProcess {
  std::int64_t id = 0;
  std::int64_t born = 0;  ///< In the kernel's ticks; with the host and the id, it is unique.
  std::string name;
  double start = 0;
  std::optional<double> end;
  std::vector<ProcessUse> uses;
  std::map<std::int64_t, std::vector<ThreadUse>> threads;
};

struct Journal {
  std::vector<SeenProcess> processes;
  std::vector<StackFile> files;
  std::map<std::int64_t, std::vector<GpuReading>> gpus;
  double end = 0;  ///< The latest time in it.
};

Journal read_journal(Input& input, Diagnostics& diagnostics);

/// Collects the lines to append.
class JournalWriter {
 public:
  /// Again, with the same `born`, when the process becomes another program.
  void process(double time, std::int64_t id, std::int64_t born, std::string_view name);
  void use(std::int64_t process, const ProcessUse& use);
  void use(std::int64_t process, std::int64_t thread, const ThreadUse& use);
  void end(double time, std::int64_t process);
  void gpu(std::int64_t index, const GpuReading& reading);
  void stacks(const StackFile& file);
  void anchor(std::string_view path, const Anchor& anchor);

  std::string take();

 private:
  void line(std::string_view kind, std::initializer_list<double> numbers, std::string_view text = {});

  std::string lines_;
};

}  // namespace spent::formats::recording
