#include "cli/jobs/scripts.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"
#include "jobs/advice/script.h"
#include "jobs/pipelines.h"
#include "slurm/sacct.h"

namespace spent::cli {
namespace {

bool changes_a_script(const jobs::Ledger& ledger, const jobs::Advice& advice) {
  return !advice.directives.empty() && advice.latest->scheduler == jobs::Scheduler::slurm &&
         task_of(ledger, *advice.latest).pipeline == jobs::Pipeline::none;
}

std::string diff_for(const jobs::Ledger& ledger, const jobs::Advice& advice, std::string_view text,
                     std::string_view name) {
  jobs::Script script(text);
  script.apply(advice.directives, parse_integer(component_of(ledger, *advice.latest)).value_or(0));
  return script.diff(visible(name));
}

/// Byte for byte, or the diff would not apply.
std::string read_script(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail_with_errno(visible(path) + ": cannot open");
  std::ostringstream text;
  text << file.rdbuf();
  if (!text.view().starts_with("#!"))
    fail_on(path, "this is no script that sbatch takes: its first line must start with #!");
  if (contains(text.view(), "\r\n"))
    fail_on(path, "sbatch refuses a script with Windows line ends; convert it with dos2unix");
  return text.str();
}

}  // namespace

views::accounting::DiffOf diffs_of_stored_scripts(const jobs::Ledger& ledger) {
  // Each takes a question to Slurm's database.
  constexpr std::size_t kMostAsked = 50;
  return [&ledger, asked = std::make_shared<std::size_t>()](const jobs::Advice& advice) -> std::string {
    if (!changes_a_script(ledger, advice) || ++*asked > kMostAsked) return {};
    const std::string text = slurm::stored_script(std::to_string(*advice.latest->number));
    // What sbatch made of a command line is in no file of the user's.
    if (text.empty() || contains(text, "\n# This script was created by sbatch --wrap")) return {};
    return diff_for(ledger, advice, text, ledger.text(advice.latest->name));
  };
}

NamedScript script_named(const std::string& path, const jobs::Selection& selection) {
  const jobs::Ledger& ledger = selection.ledger();
  const std::string text = read_script(path);
  std::vector<const jobs::Job*> runs = selection.jobs();
  if (std::ranges::any_of(runs,
                          [](const jobs::Job* job) { return job->scheduler != jobs::Scheduler::slurm; }))
    throw UsageError(
        "--script changes #SBATCH lines, and these jobs are not Slurm's; --advise gives the lines to paste");
  const std::string stated = jobs::Script(text).job_name();
  const std::string name = stated.empty() ? std::string(base_name(path)) : stated;
  if (std::ranges::any_of(runs, [&](const jobs::Job* job) { return job->name != runs.front()->name; }))
    std::erase_if(runs, [&](const jobs::Job* job) { return ledger.text(job->name) != name; });
  if (runs.empty())
    fail_on(path, fmt::format("no finished job is called {}; say which jobs are this script's with --name, "
                              "or go further back with --since",
                              excerpt(name)));
  return {selection.narrowed_to(runs), [&ledger, text, path](const jobs::Advice& advice) {
            return changes_a_script(ledger, advice) ? diff_for(ledger, advice, text, path) : "";
          }};
}

}  // namespace spent::cli
