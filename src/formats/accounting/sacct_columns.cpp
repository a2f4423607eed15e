#include "formats/accounting/sacct_columns.h"

#include "base/scan.h"
#include "formats/accounting/sacct_values.h"

namespace spent::formats::accounting {
namespace {

constexpr Heading kHeadings[] = {
    {"JobID", Column::id, Shape::id},
    {"JobIDRaw", Column::id, Shape::id},
    {"Cluster", Column::cluster},
    {"User", Column::user},
    {"UID", Column::user, Shape::number},
    {"Group", Column::group},
    {"GID", Column::group, Shape::number},
    {"Account", Column::account},
    {"Partition", Column::partition},
    {"JobName", Column::name, Shape::text},
    {"State", Column::state, Shape::state},
    {"ExitCode", Column::exit_code, Shape::exit_code},
    {"DerivedExitCode", Column::derived_exit_code, Shape::exit_code},
    {"Submit", Column::submit, Shape::instant},
    {"Start", Column::start, Shape::instant},
    {"End", Column::end, Shape::instant},
    {"ElapsedRaw", Column::elapsed, Shape::number},
    {"Elapsed", Column::elapsed, Shape::duration},
    {"Suspended", Column::suspended, Shape::duration},
    {"CPUTimeRAW", Column::core_time, Shape::number},
    {"CPUTime", Column::core_time, Shape::duration},
    {"Timelimit", Column::limit, Shape::duration},
    {"TimelimitRaw", Column::limit_minutes, Shape::duration},
    {"TimelimitR", Column::limit_minutes, Shape::duration},  // As fixed width cuts it.
    {"NNodes", Column::nodes, Shape::number},
    {"AllocNodes", Column::nodes, Shape::number},
    {"AllocCPUS", Column::cpus, Shape::number},
    {"NCPUS", Column::cpus, Shape::number},
    {"NTasks", Column::tasks, Shape::number},
    {"TotalCPU", Column::total_cpu, Shape::duration},
    {"UserCPU", Column::user_cpu, Shape::duration},
    {"SystemCPU", Column::system_cpu, Shape::duration},
    {"AveCPU", Column::mean_cpu, Shape::duration},
    {"ReqMem", Column::req_mem, Shape::number},
    {"MaxRSS", Column::max_rss, Shape::number},
    {"AveRSS", Column::mean_rss, Shape::number},
    {"AllocTRES", Column::alloc_tres, Shape::tres},
    {"AllocGRES", Column::alloc_gres},
    {"ReqCPUS", Column::req_cpus, Shape::number},
    {"ReqTRES", Column::req_tres, Shape::tres},
    {"ReqGRES", Column::req_gres},
    {"TRESUsageInTot", Column::usage_tres, Shape::tres},
    {"TRESUsageInMax", Column::max_usage_tres, Shape::tres},
    {"NodeList", Column::node_list},
    {"SubmitLine", Column::submit_line, Shape::text},
    {"Comment", Column::comment, Shape::text},
    {"QOS", Column::qos},
    {"Eligible", Column::eligible, Shape::instant},
    {"ConsumedEnergyRaw", Column::energy, Shape::number},
    {"Constraints", std::nullopt, Shape::constraint},
    {"AdminComment", Column::admin_comment, Shape::text},
    {"SystemComment", std::nullopt, Shape::text},
    {"Extra", std::nullopt, Shape::text},
    {"WorkDir", std::nullopt, Shape::path},
    {"Container", std::nullopt, Shape::path},
    {"StdIn", std::nullopt, Shape::path},
    {"StdOut", std::nullopt, Shape::path},
    {"StdErr", std::nullopt, Shape::path},
    {"ReqNodes", std::nullopt, Shape::number},
    {"Priority", std::nullopt, Shape::number},
    {"MaxVMSize", std::nullopt, Shape::number},
};

}  // namespace

std::span<const Heading> sacct_headings() { return kHeadings; }

bool Heading::matches(std::string_view written) const {
  std::string_view rest = name;
  for (const char c : written) {
    if (c == ' ' || c == '_') continue;
    if (rest.empty() || (c | 0x20) != (rest.front() | 0x20)) return false;
    rest.remove_prefix(1);
  }
  return rest.empty();
}

bool has_shape(std::string_view value, Shape shape) {
  if (value.empty()) return shape != Shape::id && shape != Shape::state;
  const bool numeric = is_digit(value.front());
  switch (shape) {
    case Shape::text:
      return true;
    case Shape::word:
    case Shape::constraint:
      return !contains(value, " ");
    case Shape::path:
      return value.front() == '/';
    case Shape::id:
      return numeric && !contains(value, " ") && (!contains(value, ":") || contains(value, "["));
    case Shape::number:
      return numeric && value.find_first_of(":- ") == std::string_view::npos;
    case Shape::duration:
      return parse_duration(value) || value == "UNLIMITED" || value == "Partition_Limit" ||
             value == "INVALID";
    case Shape::instant:
      return is_unset(value) || (numeric && value.size() >= std::string_view("1772323200").size());
    case Shape::state:
      return parse_state(value).has_value();
    case Shape::exit_code:
      return take_integer(value) && take_prefix(value, ":") && parse_integer(value);
    case Shape::tres:
      return contains(value, "=");
  }
  return true;
}

}  // namespace spent::formats::accounting
