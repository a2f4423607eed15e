#include <filesystem>

#include "base/text.h"
#include "cli/profile/profile_options.h"
#include "record/programs.h"
#include "record/recorder.h"

namespace spent::cli {
namespace {

class RecordCommand final : public Command {
 public:
  Description describe() const override {
    return {"record",
            "Run a command under its language's profiler, and keep the profile with its sources",
            {"spent record -o before -- Rscript model.R", "spent record --heap -- ./Main input.txt",
             "spent record -- cabal run --enable-profiling solver"}};
  }

  void declare(Options& options) override {
    options.insert(
        options.end(),
        {{"command", &order_.command, "COMMAND", "The command and its arguments, after --"},
         {"-o,--output", &order_.folder, "DIR", "A new folder for the recording (default: spent-DATE-TIME)"},
         {"--profiler", &order_.profiler, "NAME", "Use this profiler, whatever the command suggests",
          record::profiler_names()},
         {"--heap", &order_.heap, "", "Add a heap profile of a Haskell program"},
         {"--source", &order_.source_folders, "DIR", "A further folder to copy source files from"}});
  }

  int run() override {
    if (const std::string& program = order_.command.front(); !record::find_program(program)) {
      std::error_code ignored;
      const bool exists = std::filesystem::exists(program, ignored);
      print_error(
          visible(program) +
          (exists ? ": it is no program on the PATH, nor the path of an executable file" + advice_for(program)
                  : ": command not found"));
      return exists && program.find('/') != std::string::npos ? record::kCannotRunStatus
                                                              : record::kNotFoundStatus;
    }
    return end_like(make_recording());
  }

 private:
  static std::string advice_for(const std::string& file) {
    return record::find_program("./" + file) ? "; write " + shell_word("./" + file) : advice_for_source(file);
  }

  record::Ending make_recording() const {
    record::Recorder recorder(order_);
    const record::Ending ending = recorder.run();
    // Whatever goes wrong from here on, the exit status is the command's.
    try {
      print_warnings(recorder.collect());
      print_summary(recorder);
    } catch (const std::exception& error) {
      print_error(error.what());
    }
    return ending;
  }

  static void print_summary(const record::Recorder& recorder) {
    Output out = Output::standard_error();
    out.put('\n');
    out.flush();
    summarise_profile(
        recorder.read(), {},
        {out, views::TableFormat::table, views::Terminal::of(out), input_word(recorder.name())});
    out.finish();
  }

  record::Order order_;
};

}  // namespace

void add_record_commands(Commands& commands) { commands.push_back(std::make_unique<RecordCommand>()); }

}  // namespace spent::cli
