#include <absl/strings/str_join.h>

#include "base/diagnostics.h"
#include "cli/profile/profile_command.h"
#include "formats/exporter.h"

namespace spent::cli {
namespace {

std::vector<std::string> exporter_names() {
  std::vector<std::string> names;
  for (const formats::Exporter& exporter : formats::all_exporters()) names.emplace_back(exporter.name);
  return names;
}

class ExportCommand final : public Command {
 public:
  Description describe() const override {
    return {
        "export",
        "A profile in another tool's format, or as a flame graph",
        {"spent export Rprof.out --to svg -o flame.svg", "spent export Main.prof --to pprof -o main.pb.gz",
         "spent export Rprof.out --to frames --expr block.R"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(paths_, "A profile, a recording, or - for standard input"));
    options.push_back({"--to", &to_, "NAME", "The format to write", exporter_names()});
    options.push_back({"-o,--output", &output_, "FILE", "Where to write it (default: standard output)"});
    options.push_back(
        {"--sort", &sort_, "", "Merged order instead of time order, where the format has both"});
    shared_.declare(options);
  }

  int run() override {
    if (to_.empty())
      throw UsageError("--to is missing; it takes one of " + absl::StrJoin(exporter_names(), ", "));
    const formats::Exporter& exporter = formats::find_exporter(to_);
    const analysis::ChosenProfile chosen = shared_.choose(analysis::only_input(shared_.load(paths_)));
    Output out = Output::file(output_, formats::output_kind(exporter), chosen.contents.paths);
    if (exporter.binary && views::Terminal::of(out).interactive) {
      throw UsageError(fmt::format("{} is binary; name a file with -o", to_));
    }
    std::vector<Warning> warnings;
    formats::Exporting exporting{
        *chosen.profile, *chosen.metric, chosen.contents.name, chosen.sources, sort_, out, warnings};
    exporter.write(exporting);
    out.finish();
    print_warnings(warnings);
    return 0;
  }

 private:
  std::vector<std::string> paths_;
  std::string to_;
  std::string output_ = "-";
  bool sort_ = false;
  ProfileOptions shared_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace spent::cli
