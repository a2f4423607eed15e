#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.h"
#include "base/scan.h"
#include "record/files.h"
#include "record/profiler.h"
#include "record/programs.h"

namespace spent::record {
namespace {

class GpuWatcher final : public Profiler {
 public:
  using Profiler::Profiler;

  void look(std::span<const Process* const> /*running*/) override {
    if (!is_wanted_) return;
    finish();
    // One that goes on is far cheaper than one for each reading.
    if (watcher_ && (!watcher_->has_ended() || session_.now() < std::max(started_ + kSecond, 1.1 * started_)))
      return;
    started_ = session_.now();
    watcher_ = session_.start({"nvidia-smi", "--query-gpu=index,uuid,utilization.gpu,memory.used",
                               "--format=csv,noheader,nounits", "--loop-ms=500"},
                              {file_});
  }

  void finish() override {
    const std::string text = tail_.take_lines();
    for (std::string_view lines = text; !lines.empty();) add(take_until(lines, '\n'));
  }

 private:
  /// The readings of a card since the last that was written.
  struct Sum {
    double since = 0;
    double count = 0;
    double percent = 0;
    double bytes = 0;
  };

  bool is_the_jobs(std::string_view index, std::string_view uuid) const {
    if (!session_.allocation.gpus) return true;
    for (std::string_view list = *session_.allocation.gpus; !list.empty();) {
      const std::string_view name = trim(take_until(list, ','));
      if (name == index || (name.starts_with("GPU-") && uuid.starts_with(name))) return true;
    }
    return false;
  }

  void add(std::string_view line) {
    const auto take_field = [&] { return trim(take_until(line, ',')); };
    const std::string_view index = take_field();
    const std::optional<std::uint16_t> card = parse_integer<std::uint16_t>(index);
    if (!card || !is_the_jobs(index, take_field())) return;
    Sum& sum = sums_[*card];
    // "[N/A]" is unknown, as on a card that is divided.
    sum.percent += parse_number(take_field()).value_or(NAN);
    const double bytes = parse_number(take_field()).value_or(NAN) * limits::kMiB;
    sum.bytes = sum.count++ == 0 ? bytes : std::max(sum.bytes, bytes);
    const double now = session_.now();
    if (now - sum.since < now / 500) return;
    session_.journal.gpu(*card, {now, sum.percent / sum.count, sum.bytes});
    sum = {.since = now};
  }

  bool is_wanted_ = session_.allocation.gpus != "" && find_program("nvidia-smi");
  std::filesystem::path file_ = session_.spool() / "gpus";
  Tail tail_{file_};
  std::unique_ptr<Helper> watcher_;
  double started_ = 0;
  std::map<std::uint16_t, Sum> sums_;
};

}  // namespace

std::unique_ptr<Profiler> gpu_watcher(Session& session) { return std::make_unique<GpuWatcher>(session); }

}  // namespace spent::record
