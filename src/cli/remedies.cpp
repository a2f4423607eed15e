#include "cli/remedies.h"

#include <fmt/core.h>

#include "cli/shared_options.h"

namespace spent::cli {

std::string remedy_words(Remedy remedy, const std::vector<std::string>& subjects) {
  using enum Remedy;
  const auto file = [&] { return input_word(subjects.at(0)); };
  switch (remedy) {
    case pick_format:
      return "--input-format picks one";
    case allow_damage:
      return "it is an error under --strict";
    case record_program:
      return "spent record -- PROGRAM profiles it";
    case record_heap:
      return "or use spent record --heap";
    case read_as_profile:
      return "try spent top " + file();
    case read_as_jobs:
      return "try spent jobs " + file();
    case read_as_program:
      return "try spent program " + file();

    case pick_run:
      return "--run picks another";
    case pick_listed_run:
      return "--run takes one of these, or a part of just one";
    case leave_out_run:
      return "leave out --run";
    case leave_out_track:
      return "leave out --track";
    case compare_times:
      return "leave out --metric to compare times";
    case merge_profiles:
      return "--merge adds them up";
    case list_functions:
      return "spent top -n 0 lists them";
    case narrow_tree:
      return "narrow it with --depth or --min";
    case narrow_stacks:
      return "narrow it with --focus";
    case name_source_folder:
      return "name the folder of the sources with --source DIR";
    case name_expr_file:
      return "name the file that holds it with --expr FILE";
    case export_folded:
      return "try --to folded";
    case export_pprof:
      return "export --to pprof keeps them";

    case show_all_rows:
      return "-n 0 shows all";

    case narrow_advice:
      return "-n 0 shows all, and --user or --name picks some";
    case list_jobs:
      return fmt::format("spent jobs {} --list shows what there is", file());
    case list_values:
      return fmt::format("spent jobs {} --by {} shows what there is", file(), subjects.at(1));
    case name_jobs:
      return "say which jobs it stands for: --job ID, or --job-name PATTERN";
    case find_recorded_job:
      return "give that day's logs, or the cluster's zone with --timezone; or price it by this job with "
             "--job ID";
    case price_by_log:
      return "to price it by a log, put --jobs before the log";
    case name_dump:
      return "run this on a login node of the cluster, or give a file: sacct's output, or a Torque or PBS "
             "log";
    case retry_or_name_dump:
      return "try again later, or give a file of sacct's output, or a folder that spent fetch keeps";
    case shorten_period:
      return "the site limits the period of a question, so give a later --since, or let spent fetch DIR ask "
             "day by day";
    case name_logs:
      return "name them with --jobs LOG";

    case name_other_output:
      return "give -o another name";
    case record_each_task:
      return "put spent record after srun, as in srun spent record -- PROGRAM";
  }
  return "";
}

}  // namespace spent::cli
