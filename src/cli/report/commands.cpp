#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/pricing/report_pricing.h"
#include "cli/profile/chosen_profile.h"
#include "cli/program/program_report.h"
#include "cli/report/browser.h"
#include "cli/report/jobs_report.h"
#include "views/html/profile/profile_document.h"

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
    print_notice(fmt::format("could not find {}: {}; name their folder with --source DIR",
                             count_of(static_cast<double>(use.missing.size()), "source file"),
                             listed(use.missing, kMissingListed)));
  }
}

class ReportCommand : public Command {
 public:
  Description describe() const override {
    return {"report",
            "Write one self-contained HTML page for any mix of inputs",
            {"spent report Rprof.out --open", "spent report app.prof app.hp --source src -o app.html"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(paths_, "Profiles, accounting logs or array programs"));
    options.push_back({"-o,--output", &output_, "FILE", "Where to write the page (default: report.html)"});
    options.push_back({"--open", &open_, "", "Open the page in a browser"});
    options.push_back({"--no-source", &no_source_, "", "Embed no source code"});
    profile_.declare(options);
    job_source_.declare(options);
    jobs_.declare(options, profile_.input);
  }

  int run() override {
    if (open_ && output_ == "-") throw UsageError("--open needs a file to open; give -o FILE");
    views::html::Report report;
    std::vector<formats::Contents> all = profile_.load(paths_);
    const ReportPrices prices =
        price_inputs(all, job_source_, profile_.input, jobs_.filter, jobs_.rates.rates().core_hour);
    for (const formats::Contents& contents : all) {
      inputs_.insert(inputs_.end(), contents.paths.begin(), contents.paths.end());
      print_warnings(contents.warnings);
      add(report, contents, all, prices);
    }
    Output out = Output::file(output_, inputs_);
    report.write(out);
    out.finish();
    if (output_ != "-") print_notice("wrote " + output_);
    if (open_) open_in_browser(output_);
    return 0;
  }

 private:
  void add(views::html::Report& report, const formats::Contents& contents,
           const std::vector<formats::Contents>& all, const ReportPrices& prices) {
    if (contents.jobs) {
      jobs_.add(report, contents, prices.links);
    } else if (contents.program) {
      add_program_page(report, contents, all);
    } else {
      const SourceFinder finder = profile_.sources(contents);
      const auto bill = prices.bills.find(report.size());
      const views::html::SourceUse use =
          views::html::add_profile(report, {.name = contents.name,
                                            .format = contents.format,
                                            .runs = contents.runs,
                                            .warnings = contents.warnings,
                                            .recording = contents.recording,
                                            .run = profile_.run,
                                            .metric = profile_.metric,
                                            .filter = profile_.filter,
                                            .sources = no_source_ ? nullptr : &finder,
                                            .bill = bill == prices.bills.end() ? nullptr : &bill->second});
      inputs_.insert(inputs_.end(), use.embedded.begin(), use.embedded.end());
      print_source_use(use);
    }
  }

  std::vector<std::string> paths_;
  std::vector<std::string> inputs_;  ///< Every file read, which the page must not replace.
  std::string output_ = "report.html";
  bool open_ = false;
  bool no_source_ = false;
  ProfileOptions profile_;
  JobSource job_source_;
  JobsReportOptions jobs_;
};

}  // namespace

void add_report_commands(Commands& commands) { commands.push_back(std::make_unique<ReportCommand>()); }

}  // namespace spent::cli
