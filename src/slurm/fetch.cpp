#include "slurm/fetch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/compression.h"
#include "base/diagnostics.h"
#include "base/lines.h"
#include "base/output.h"
#include "base/private_folder.h"
#include "base/progress.h"
#include "base/scan.h"
#include "jobs/calendar.h"
#include "slurm/command.h"
#include "slurm/sacct.h"

namespace spent::slurm {
namespace {

namespace fs = std::filesystem;
using jobs::Instant;

constexpr Instant kDay = 86400;
/// Records reach Slurm's database late, so a day stays open for this long after its end.
constexpr Instant kSettling = 3600;
constexpr std::string_view kSuffix = ".sacct.gz";
constexpr std::string_view kOpenName = "latest.sacct.gz";

/// Makes a second fetch wait. The lock goes with the process, however that ends.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail_with_errno(folder.native() + ": cannot open the folder");
    is_held_ = TEMP_FAILURE_RETRY(::flock(descriptor_, LOCK_EX)) == 0;
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { ::close(descriptor_); }

  /// Some network file systems have no locks. Files are renamed into place, so two fetches only repeat work.
  bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_ = false;
};

/// A job's row and those of its steps.
struct Run {
  std::string_view id;
  std::optional<Instant> end;
  std::string_view rows;
};

/// Takes the runs out of the dump, and leaves its header.
std::vector<Run> take_runs(std::string_view& dump) {
  std::string_view rows = dump;
  const std::string_view header = take_line(rows);
  dump.remove_suffix(rows.size());
  const std::size_t end_at = header.find("|End|");
  if (end_at == std::string_view::npos)
    throw Error("sacct gave no End column, so runs cannot be put in their days");
  const auto columns_before = std::count(header.begin(), header.begin() + end_at, '|');
  std::vector<Run> runs;
  while (!rows.empty()) {
    const char* start = rows.data();
    std::string_view line = take_line(rows);
    const std::string_view id = take_until(line, '|');
    if (!contains(id, ".") || runs.empty()) {
      for (auto column = columns_before; column > 0; --column) take_until(line, '|');
      runs.push_back({id, parse_integer<Instant>(take_until(line, '|')), {start, start}});
    }
    runs.back().rows = {runs.back().rows.data(), rows.data()};
  }
  return runs;
}

class Fetcher {
 public:
  Fetcher(const fs::path& folder, Instant now)
      : folder_(folder), lock_(folder), now_(now), closed_until_((now - kSettling) / kDay * kDay) {}

  Fetched fetch(std::optional<Instant> since) {
    const std::set<Instant> stored = list_days();
    const Instant last_month = utc_.start_of(now_, jobs::Period::month, -1);
    const Instant first = std::min(since            ? std::max<Instant>(*since, 0) / kDay * kDay
                                   : stored.empty() ? last_month
                                                    : *stored.begin(),
                                   closed_until_ - kDay);
    std::set<Instant> due = days_of_late_ends(stored);
    for (Instant day = stored.empty() ? first : std::min(first, *stored.rbegin()); day < closed_until_;
         day += kDay) {
      if (!stored.contains(day)) due.insert(day);
    }
    Fetched fetched{due.size()};
    Progress progress("fetching");
    progress.expect(due.size() + 1, "day");
    // The oldest first, so that the next fetch knows where an interrupted one began.
    for (const Instant day : due) {
      fetched.runs += write(file_name(day), {day, day + kDay},
                            [&](const Run& run) { return run.end >= day && run.end < day + kDay; });
      progress.step();
    }
    fetched.open_runs = write(std::string(kOpenName), {closed_until_, now_ + 1},
                              [&](const Run& run) { return !run.end || run.end >= closed_until_; });
    return fetched;
  }

 private:
  using Ends = std::set<std::pair<std::string, Instant>>;  ///< Of runs, each with its job's id.

  /// Also removes what a fetch that was killed left half written.
  std::set<Instant> list_days() const {
    std::set<Instant> days;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      const std::string name = entry.path().filename();
      if (lock_.is_held() && name.starts_with(".spent-") && name.ends_with(".part")) fs::remove(entry.path());
      const auto date = jobs::parse_iso_time(name.substr(0, name.find(kSuffix)));
      const auto day = date ? utc_.instant(*date) : std::nullopt;
      if (day && name == file_name(*day)) days.insert(*day);
    }
    return days;
  }

  /// A job that the last fetch saw running may have ended before that, on a day that was then stored without
  /// it.
  std::set<Instant> days_of_late_ends(const std::set<Instant>& stored) const {
    if (!fs::exists(folder_ / kOpenName)) return {};
    const std::string earlier = Input::open(folder_ / kOpenName).read_all();
    std::string_view dump = earlier;
    if (!dump.starts_with("JobID|"))
      fail_on((folder_ / kOpenName).native(), "this is not a dump that spent fetched; move it away");
    std::set<std::string> unfinished;
    for (const Run& run : take_runs(dump)) {
      if (!run.end && !contains(run.id, "[")) unfinished.emplace(run.id);
    }
    std::map<Instant, Ends> ends_by_day;
    constexpr std::size_t kMostAtOnce = 1000;
    for (std::vector<std::string> ids(unfinished.begin(), unfinished.end()); !ids.empty();
         ids.resize(ids.size() - std::min(ids.size(), kMostAtOnce))) {
      SacctQuery query{{"--allusers", "--allocations"}};
      add_list(query.options, "--jobs=",
               {ids.end() - static_cast<std::ptrdiff_t>(std::min(ids.size(), kMostAtOnce)), ids.end()});
      const std::string answer = ask_sacct(query);
      for (const Run& run : take_runs(dump = answer)) {
        if (run.end && stored.contains(*run.end / kDay * kDay))
          ends_by_day[*run.end / kDay * kDay].emplace(run.id, *run.end);
      }
    }
    std::set<Instant> days;
    for (auto& [day, ends] : ends_by_day) {
      if (!holds_all(day, std::move(ends))) days.insert(day);
    }
    return days;
  }

  /// Whether the day's file has these runs, as it does the earlier runs of a requeued job.
  bool holds_all(Instant day, Ends sought) const {
    const std::string text = Input::open(folder_ / file_name(day)).read_all();
    std::string_view dump = text;
    for (const Run& run : take_runs(dump)) sought.erase({std::string(run.id), run.end.value_or(0)});
    return sought.empty();
  }

  std::string file_name(Instant day) const { return utc_.format(day, "%Y-%m-%d").append(kSuffix); }

  std::size_t write(const std::string& name, jobs::Span span, auto belongs) const {
    SacctQuery query{period_options(span)};
    query.options.emplace_back("--allusers");
    const std::string answer = ask_sacct(query);
    std::string_view header = answer;
    std::vector<Run> runs = take_runs(header);
    std::erase_if(runs, std::not_fn(belongs));
    std::string text(header);
    for (const Run& run : runs) text += run.rows;
    Output out = Output::file(folder_ / name);
    out.write(gzip(text));
    out.finish();
    return runs.size();
  }

  fs::path folder_;
  FolderLock lock_;
  Instant now_;
  Instant closed_until_;
  jobs::Calendar utc_{"UTC"};
};

}  // namespace

Fetched fetch(const fs::path& folder, std::optional<Instant> since, Instant now) {
  make_private_folder(folder);
  return Fetcher(folder, now).fetch(since);
}

}  // namespace spent::slurm
