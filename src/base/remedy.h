#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spent {

/// What a user can do about a message. The layer that knows the cause names the kind of remedy, and the
/// front end words it, since a flag, a key and a member of a struct are different things to say.
/// A comment lists the subjects that the words take.
enum class Remedy : std::uint8_t {
  // Reading
  pick_format,
  allow_damage,
  record_program,
  record_heap,
  read_as_profile,  ///< The file.
  read_as_jobs,     ///< The file.
  read_as_program,  ///< The file.

  // Profiles
  pick_run,
  pick_listed_run,
  leave_out_run,
  leave_out_track,
  compare_times,
  merge_profiles,
  list_functions,
  narrow_tree,
  narrow_stacks,
  name_source_folder,
  name_expr_file,
  export_folded,
  export_pprof,

  // Tables
  show_all_rows,

  // Jobs and prices
  narrow_advice,
  list_jobs,    ///< The log; empty if there are several.
  list_values,  ///< The same, and a key to group by.
  name_jobs,
  find_recorded_job,
  name_logs,
  price_by_log,
  name_dump,
  retry_or_name_dump,
  shorten_period,

  // Writing and recording
  name_other_output,
  record_each_task,
};

using RemedyWording = std::string (*)(Remedy remedy, const std::vector<std::string>& subjects);

/// A front end calls this once, before it starts a thread. Without it, messages give their cause alone.
void word_remedies_with(RemedyWording wording);

/// "cause; remedy".
std::string with_remedy(std::string_view cause, Remedy remedy, const std::vector<std::string>& subjects = {});

}  // namespace spent
