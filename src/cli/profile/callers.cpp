#include "profile/callers.h"

#include <filesystem>

#include "base/diagnostics.h"
#include "base/text.h"
#include "cli/profile/profile_command.h"
#include "views/profile/callers_view.h"

namespace spent::cli {
namespace {

class CallersCommand final : public ProfileCommand {
 public:
  Description describe() const override {
    return {"callers",
            "Who calls a function and what it calls, with the cost through each",
            {"spent callers lm.fit Rprof.out", "spent callers Data.Map.insert Main.prof --metric alloc"}};
  }

 private:
  void declare_own(Options& options) override {
    options.push_back(
        {"name", &name_, "NAME", "The function: its name, Module.name, or a part of just one name"});
  }

  void check_paths(const std::vector<std::string>& paths) const override {
    std::error_code ignored;
    const std::string& last = paths.back();
    if (last == "-" || std::filesystem::exists(last, ignored) || !std::filesystem::exists(name_, ignored))
      return;
    throw UsageError(fmt::format("{} is no file; the function comes first: spent callers {} {}",
                                 excerpt(last), shell_word(last), input_word(name_)));
  }

  void answer(const Answer& answer) override {
    views::write_callers(answer.out, answer.profile, answer.metric, find_function(answer.profile, name_),
                         answer.format, answer.chosen.contents.warnings);
  }

  std::string name_;
};

}  // namespace

std::unique_ptr<Command> make_callers_command() { return std::make_unique<CallersCommand>(); }

}  // namespace spent::cli
