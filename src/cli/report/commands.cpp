#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "analysis/report.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/pricing/pricing_options.h"
#include "cli/profile/profile_options.h"
#include "cli/report/browser.h"
#include "cli/report/withheld.h"

namespace spent::cli {
namespace {

std::string listed(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t index = 0; index < std::min(most, names.size()); ++index) {
    text.append(index == 0 ? "" : ", ").append(names[index]);
  }
  return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

void print_source_use(views::html::SourceUse use) {
  constexpr std::size_t kMissingListed = 5;
  print_warnings(use.warnings);
  const std::string here = (std::filesystem::current_path() / "").string();
  for (std::string& path : use.embedded) {
    if (path.starts_with(here)) path.erase(0, here.size());
  }
  // A report gets passed on, so every file in it is named.
  if (const std::size_t count = use.embedded.size(); count > 0) {
    print_notice(fmt::format("embedded {}: {}", count_of(static_cast<double>(count), "source file"),
                             listed(use.embedded, count)));
  }
  if (!use.missing.empty()) {
    print_notice(fmt::format("could not find {}: {}; name {} folder with --source DIR",
                             count_of(static_cast<double>(use.missing.size()), "source file"),
                             listed(use.missing, kMissingListed), use.missing.size() == 1 ? "its" : "their"));
  }
}

class ReportCommand : public Command {
 public:
  Description describe() const override {
    return {"report",
            "Write one self-contained HTML page for any mix of inputs",
            {"spent report Rprof.out --open", "spent report --all-users --since last-month -o cluster.html",
             "spent report app.prof app.hp --source src -o app.html"}};
  }

  void declare(Options& options) override {
    options.push_back(
        files_argument(paths_, "Profiles, accounting logs or array programs; with none, jobs from Slurm"));
    options.back().optional = true;
    options.push_back({"-o,--output", &output_, "FILE", "Where to write the page (default: report.html)"});
    options.push_back({"--open", &open_, "", "Open the page in a browser"});
    options.push_back({"--no-source", &no_source_, "", "Embed no source code"});
    profile_.declare(options);
    job_source_.declare(options);
    jobs_.declare(options);
    options.push_back(time_zone_option(profile_.input.time_zone));
    options.push_back({"--anonymise,--anonymize", &anonymise_, "",
                       "Replace the names of people, accounts, jobs, files and folders"});
  }

  int run() override {
    if (open_ && output_ == "-") throw UsageError("--open needs a file to open; give -o FILE");
    analysis::ReportRequest request{.profiles = profile_,
                                    .embed_sources = !no_source_,
                                    .jobs = jobs_.filter.filter(profile_.input.time_zone),
                                    .anonymise = anonymise_,
                                    .threads = profile_.input.thread_count()};
    profile_.input.site = jobs_.site.reader();
    std::vector<formats::Contents> all = load(request);
    for (const formats::Contents& contents : all) print_warnings(contents.warnings);
    const analysis::Written written = write_report(all, request, output_);
    print_notice("the page holds " + absl::StrJoin(written.documents, "; "));
    print_source_use(written.sources);
    print_withheld(written.withheld);
    print_written(output_);
    if (open_) open_in_browser(output_);
    return 0;
  }

 private:
  /// Sets the request's filter and prices.
  std::vector<formats::Contents> load(analysis::ReportRequest& request) const {
    std::vector<formats::Contents> all;
    if (paths_.empty()) {
      LoadedJobs loaded = jobs_.load({}, profile_.input);
      all.push_back(std::move(loaded.logs));
      request.jobs = loaded.filter;
    } else {
      all = profile_.load(paths_);
    }
    const auto logs =
        std::ranges::find_if(all, [](const formats::Contents& input) { return input.jobs != nullptr; });
    const bool has_logs = logs != all.end();
    if (has_logs && !logs->is_live) add_what_slurm_knows(*logs, request.jobs);
    if (!job_source_.name.empty() &&
        std::ranges::none_of(all, [](const formats::Contents& input) { return input.runs != nullptr; }))
      throw UsageError(
          "--job-name chooses the jobs that price a profile, and there is no profile; to keep only those "
          "jobs, use --name");
    jobs::Filter priced_jobs = job_source_.narrowed(request.jobs);
    // A page that looks filtered or priced, and is not, would mislead whoever gets it.
    const bool asked =
        !job_source_.logs.empty() || !job_source_.name.empty() || (!has_logs && !jobs_.arguments().empty());
    if (!has_logs || !job_source_.logs.empty()) {
      if (std::optional<LoadedJobs> accounts = job_source_.load(jobs_, profile_.input, all, asked)) {
        request.pricing_logs = all.size();
        all.push_back(std::move(accounts->logs));
        priced_jobs = accounts->filter;
      }
    }
    request.prices = analysis::price_inputs(all, priced_jobs, asked);
    return all;
  }

  std::vector<std::string> paths_;
  std::string output_ = "report.html";
  bool open_ = false;
  bool no_source_ = false;
  bool anonymise_ = false;
  ProfileOptions profile_;
  JobSource job_source_;
  JobOptions jobs_;
};

}  // namespace

void add_report_commands(Commands& commands) { commands.push_back(std::make_unique<ReportCommand>()); }

}  // namespace spent::cli
