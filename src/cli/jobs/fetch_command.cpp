#include <ctime>

#include "base/text.h"
#include "base/units.h"
#include "cli/jobs/job_options.h"
#include "cli/jobs/jobs_command.h"
#include "slurm/fetch.h"

namespace spent::cli {
namespace {

class FetchCommand : public Command {
 public:
  Description describe() const override {
    return {"fetch",
            "Keep a folder of Slurm's daily accounting dumps up to date",
            {"spent fetch /var/lib/spent/dumps",
             "spent fetch dumps --since 2026-01 && spent jobs dumps --by account,month"}};
  }

  void declare(Options& options) override {
    options.push_back({"folder", &folder_, "DIR", "The folder; it is made if it is missing"});
    options.push_back({"--since", &since_, "TIME",
                       "The first day to have (default: the folder's first, or the start of last month)"});
    options.push_back({"-q,--quiet", &quiet_, "", "Say nothing unless it fails, as cron likes"});
  }

  int run() override {
    const slurm::Fetched fetched =
        slurm::fetch(folder_, instant_of(since_, "--since", jobs::Calendar()), std::time(nullptr));
    if (!quiet_) {
      print_notice(fmt::format(
          "{}: wrote {} with {}, and {} since", folder_, count_of(static_cast<double>(fetched.days), "day"),
          count_of(static_cast<double>(fetched.runs), "job"), format_count(fetched.open_runs)));
    }
    return 0;
  }

 private:
  std::string folder_;
  std::string since_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_fetch_command() { return std::make_unique<FetchCommand>(); }

}  // namespace spent::cli
