#include "formats/accelerate/exec_log.h"
#include "formats/accelerate/program_reader.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> accelerate_formats() {
  // The log is loose too, and comes second, so that a program among log lines is read as a program.
  return {{"accelerate", Model::program, accelerate::sniff_program, accelerate::read_program, true},
          {"accelerate-exec", Model::profile, accelerate::sniff_exec_log, accelerate::read_exec_log, true}};
}

}  // namespace spent::formats
