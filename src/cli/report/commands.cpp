#include "cli/command.h"
#include "cli/profile/chosen_profile.h"
#include "cli/report/jobs_report.h"
#include "views/html/program/program_document.h"
#include "views/html/report.h"

namespace spent::cli {
namespace {

class ReportCommand : public Command {
 public:
  Description describe() const override {
    return {"report",
            "Write one self-contained HTML page for any mix of inputs",
            {"spent report Rprof.out -o report.html --open"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(paths_, "Profiles, accounting logs or array programs"));
    options.push_back({"-o,--output", &output_, "FILE", "Where to write the page (default: report.html)"});
    profile_.declare(options);
    jobs_.declare(options, profile_.input);
  }

  int run() override {
    views::html::Report report;
    for (const formats::Contents& contents : profile_.load(paths_)) {
      if (contents.jobs) jobs_.add(report, contents);
      if (contents.program)
        views::html::add_program(report, contents.name, *contents.program, contents.warnings);
      print_warnings(contents.warnings);
    }
    Output out = Output::file(output_, paths_);
    report.write(out);
    out.finish();
    return 0;
  }

 private:
  std::vector<std::string> paths_;
  std::string output_ = "report.html";
  ProfileOptions profile_;
  JobsReportOptions jobs_;
};

}  // namespace

void add_report_commands(Commands& commands) { commands.push_back(std::make_unique<ReportCommand>()); }

}  // namespace spent::cli
