#include "cli/summary_command.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "cli/jobs/job_options.h"
#include "cli/jobs/jobs_command.h"
#include "cli/pricing/pricing_options.h"
#include "cli/profile/profile_options.h"
#include "cli/summary.h"

namespace spent::cli {
namespace {

class SummaryCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "",
        "spent shows where compute went, from the cluster's bill to the line of code. Give it a profile, an "
        "accounting log, an array program or a job's id for a one-screen answer.",
        {"spent jobs", "spent 41207", "spent Rprof.out", "spent Main.prof --metric alloc",
         "zcat logs/*.gz | spent - --format json"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(
        paths_, "A file, compressed or not; a folder; - for standard input; or the id of a Slurm job"));
    options.push_back(format_option(format_));
    profile_.declare(options);
  }

  int run() override {
    refuse_mistyped_command();
    if (const std::vector<std::string> ids = jobs_named_by(paths_); !ids.empty())
      return show_jobs(ids, format_, profile_.input);
    std::vector<formats::Contents> inputs = profile_.load(paths_);
    Output out = Output::standard_output();
    for (formats::Contents& contents : inputs) {
      const SummaryTarget target{out, views::table_format(format_), views::Terminal::of(out),
                                 shell_words(inputs.size() == 1 ? paths_
                                             : contents.jobs    ? contents.paths
                                                                : std::vector{contents.paths.front()})};
      if (&contents != inputs.data() && target.format != views::TableFormat::json) out.put('\n');
      if (contents.runs) {
        print_bill(contents, target);
        summarise_profile(std::move(contents), profile_, target);
      } else {
        print_warnings(contents.warnings);
        contents.jobs ? summarise_jobs(contents, target) : summarise_program(contents, target);
      }
      out.flush();
    }
    out.finish();
    return 0;
  }

 private:
  void print_bill(formats::Contents& contents, const SummaryTarget& target) const {
    if (target.format != views::TableFormat::table) return;
    const std::string words = recorded_bill_words(contents, profile_.input);
    for (const std::string& line : wrap(visible(words), target.terminal.prose_width()))
      target.out.print("{}\n", line);
    if (!words.empty()) target.out.put('\n');
  }

  void refuse_mistyped_command() const {
    const auto absent = [](const std::string& path) {
      std::error_code ignored;
      return !std::filesystem::exists(path, ignored);
    };
    for (const auto& command : all_commands()) {
      const std::string name = command->describe().name;
      if (!name.empty() && std::ranges::find(paths_, name) != paths_.end() && absent(name))
        throw UsageError(fmt::format("the command comes first: spent {} ...", name));
    }
    const std::string& first = paths_.front();
    const bool bare_word = first.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    if (bare_word && paths_.size() > 1 && absent(first)) {
      throw UsageError(excerpt(first) +
                       " is neither a file nor a command; spent --help lists the commands, and "
                       "spent FILE alone gives a summary");
    }
  }

  /// A long list, as from a glob, is cut to its first.
  static std::string shell_words(const std::vector<std::string>& paths) {
    if (paths.size() > 3) return input_word(paths.front()) + " ...";
    std::string words;
    for (const std::string& path : paths) words.append(words.empty() ? "" : " ").append(input_word(path));
    return words;
  }

  std::vector<std::string> paths_;
  std::string format_;
  ProfileOptions profile_;
};

}  // namespace

std::unique_ptr<Command> make_summary_command() { return std::make_unique<SummaryCommand>(); }

}  // namespace spent::cli
