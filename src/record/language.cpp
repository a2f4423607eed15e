#include <algorithm>
#include <array>

#include "record/profiler.h"

namespace spent::record {

Language language_of(std::string_view program) {
  constexpr auto kStarters = std::to_array<std::string_view>(
      {"sh",      "bash",          "dash",    "zsh",       "ksh",        "csh",     "tcsh",
       "fish",    "busybox",       "make",    "gmake",     "ninja",      "xargs",   "srun",
       "mpirun",  "mpiexec.hydra", "orted",   "prted",     "mpiexec",    "orterun", "prterun",
       "Rscript", "spent",         "timeout", "apptainer", "singularity"});
  if (program == "R") return Language::r;
  if (program.starts_with("python")) return Language::python;
  if (program == "node" || program == "nodejs") return Language::node;
  return std::ranges::find(kStarters, program) != kStarters.end() ? Language::starter : Language::native;
}

}  // namespace spent::record
