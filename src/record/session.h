#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "formats/recording/journal.h"
#include "record/folder.h"
#include "record/helper.h"
#include "record/process_tree.h"
#include "record/sources.h"

namespace spent::record {

constexpr double kSecond = 1e6;  ///< Times here are in microseconds.

/// What the profilers of one `spent record` share.
class Session {
 public:
  /// `interval` is the user's choice for all profilers, if any.
  Session(Folder& folder, const Allocation& allocation, SourceKeeper& sources,
          std::optional<double> interval);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Sets time 0.
  void start_clock();
  double now() const;
  /// When time 0 was, by the calendar and by the monotonic clock.
  double epoch() const { return epoch_; }
  double origin() const { return origin_; }

  /// A private folder on this node. Profilers write here, so that a slow or full file system under the
  /// recording does not hold up the job.
  const std::filesystem::path& spool() const { return spool_; }
  std::unique_ptr<Helper> start(const Words& command, const Helper::Streams& streams);

  /// The time between samples at the start, and now: it doubles as the job uses more CPU time, so that a
  /// recording grows ever more slowly.
  double first_interval(double usual) const { return chosen_interval_.value_or(usual); }
  double interval(double usual) const { return first_interval(usual) * slowdown(); }
  int slowdown() const;
  bool has_chosen_interval() const { return chosen_interval_.has_value(); }

  /// A path for a file of stacks that no other has: "NAME.EXTENSION", "NAME-2.EXTENSION" and so on.
  std::string new_path(std::string_view name, std::string_view extension);
  /// Lists the file in the journal and the manifest.
  void list(const formats::recording::StackFile& file);
  /// Moves a finished file out of the spool to `file.path`, compressed if that pays, and lists it.
  void keep(const std::filesystem::path& spooled, formats::recording::StackFile file);
  /// Says, once, what was not recorded and what to do about it.
  void note(const std::string& text);
  void flush_journal();

  Folder& folder;
  const Allocation& allocation;
  SourceKeeper& sources;
  formats::recording::JournalWriter journal;
  ProcessTree tree{journal};
  std::set<std::string> profilers;  ///< Those that wrote something.

 private:
  std::optional<double> chosen_interval_;
  std::filesystem::path spool_;
  std::map<std::string, int, std::less<>> names_;
  double epoch_ = 0;
  double origin_ = 0;
};

}  // namespace spent::record
