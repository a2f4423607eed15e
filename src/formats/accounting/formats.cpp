#include "formats/accounting/pbs_log.h"
#include "formats/accounting/sacct.h"
#include "formats/registry.h"

namespace spent::formats {
namespace {

template <accounting::Dialect kDialect>
Format pbs_log_format(std::string_view name) {
  return {name, Model::jobs,
          [](std::string_view head) { return accounting::sniff_pbs_log(head) == kDialect; },
          [](Reading& reading) { accounting::read_pbs_log(reading, kDialect); }};
}

}  // namespace

std::vector<Format> accounting_formats() {
  return {pbs_log_format<accounting::Dialect::torque>("torque"),
          pbs_log_format<accounting::Dialect::pbs>("pbs"),
          {"sacct", Model::jobs, accounting::sniff_sacct, accounting::read_sacct},
          {"sacct-json", Model::jobs, accounting::sniff_sacct_json, accounting::read_sacct_json},
          {"jobcomp", Model::jobs, accounting::sniff_jobcomp, accounting::read_jobcomp}};
}

}  // namespace spent::formats
