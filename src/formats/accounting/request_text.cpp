#include "formats/accounting/request_text.h"

#include <algorithm>
#include <array>

#include "base/scan.h"
#include "formats/accounting/sacct_values.h"

namespace spent::formats::accounting {
namespace {

void append_request_line(std::string& lines, std::string_view key, std::string_view value) {
  lines.append(key).append(1, '=').append(value).push_back('\n');
}

struct SubmitOption {
  std::string_view name;
  std::string_view letter = {};
  bool is_count = false;
};
/// Nothing else of a command line is kept: it may hold secrets, and is seldom the same twice.
constexpr auto kSubmitOptions = std::to_array<SubmitOption>({{"--ntasks", "-n", true},
                                                             {"--ntasks-per-node", "", true},
                                                             {"--cpus-per-task", "-c", true},
                                                             {"--cpus-per-gpu"},
                                                             {"--nodes", "-N"},
                                                             {"--mem"},
                                                             {"--mem-per-cpu"},
                                                             {"--mem-per-gpu"},
                                                             {"--time", "-t"},
                                                             {"--exclusive"}});
/// The common options of sbatch, salloc and srun whose value, if any, is never a word of its own.
constexpr auto kSubmitSwitches = std::to_array<std::string_view>(
    {"--exclusive", "--parsable", "--wait", "--hold", "--requeue", "--no-requeue", "--pty", "--quiet",
     "--verbose", "--overcommit", "--contiguous", "--spread-job", "--no-kill", "--nice", "--x11",
     "--get-user-env", "--label", "--unbuffered", "--oversubscribe"});
constexpr std::string_view kSwitchLetters = "HWQvOskluK";

/// The options before the script's name. Slurm drops the quotes, so a value with a space ends them early.
void append_submit_options(std::string_view command, std::string& lines) {
  take_word(command);
  for (std::string_view word = take_word(command); word.size() > 1 && word.front() == '-';
       word = take_word(command)) {
    const bool is_long = word.starts_with("--");
    const std::string_view name = is_long ? word.substr(0, word.find('=')) : word.substr(0, 2);
    if (name == "--wrap") return;
    std::string_view value = word.substr(name.size());
    const bool is_switch =
        is_long ? std::ranges::count(kSubmitSwitches, name) > 0 : contains(kSwitchLetters, name.substr(1));
    if (!take_prefix(value, "=") && value.empty() && !is_switch) value = take_word(command);
    // With =user or =mcs the nodes are shared still.
    if (name == "--exclusive" && !value.empty()) continue;
    for (const SubmitOption& option : kSubmitOptions) {
      if (name != option.name && name != option.letter) continue;
      append_request_line(lines, option.name, option.is_count && parse_integer(value) ? value : "");
    }
  }
}

Amount asked_cores(const SacctRow& row, const jobs::Job& job) {
  if (const Amount cores = parse_slurm_amount(row[Column::req_cpus])) return cores;
  if (const Amount cores = parse_slurm_amount(Tres(row[Column::req_tres]).cpu);
      cores && !row.is_cut(Column::req_tres))
    return cores;
  // Memory by core grows with the cores given, while ReqMem stays that of the cores asked for.
  const std::uint64_t asked = parse_slurm_amount(row[Column::req_mem], 1 << 20).value_or(0);
  const std::uint64_t given = job.mem_requested_bytes.value_or(0);
  if (asked == 0 || given <= asked || !job.cores) return std::nullopt;
  const Amount scaled = times(asked, *job.cores);
  return scaled && *scaled % given == 0 ? Amount(*scaled / given) : std::nullopt;
}

}  // namespace

void append_request(const RunFields& fields, std::string& lines) {
  const std::string_view nodes = is_present(fields.nodes) ? fields.nodes : fields.neednodes;
  std::string_view tasks = fields.task_request;
  if (take_prefix(tasks, "-L ")) {
    append_request_line(lines, "-L", trim(tasks));
  } else if (!nodes.empty()) {
    append_request_line(lines, "nodes", nodes);
  } else if (!fields.select.empty()) {
    append_request_line(lines, "select", fields.select);
  } else if (is_present(fields.procs) || is_present(fields.ncpus)) {
    lines.append(is_present(fields.procs) ? "procs\n" : "ncpus\n");
  }
  if (is_present(fields.mem)) lines.append("mem\n");
  if (is_present(fields.pmem)) lines.append("pmem\n");
}

[[gnu::noinline]] void append_request(const SacctRow& row, const jobs::Job& job, std::string& lines) {
  if (const Amount cores = asked_cores(row, job)) append_request_line(lines, "cpus", std::to_string(*cores));
  // Before 21.08 ReqMem says which it is for. Some versions write n and a flag bit for an amount by core.
  if (const std::string_view memory = row[Column::req_mem]; memory.ends_with('c') || memory.ends_with('n')) {
    const bool by_core = parse_req_mem(memory, 2, 1).value_or(0) > parse_req_mem(memory, 1, 1).value_or(0);
    append_request_line(lines, "memory-by", by_core ? "core" : "node");
  }
  if (!row.is_cut(Column::submit_line)) append_submit_options(row[Column::submit_line], lines);
}

std::string_view snakemake_rule(std::string_view comment) {
  if (!take_prefix(comment, "rule_")) return {};
  return comment.substr(0, comment.find("_wildcards_"));
}

}  // namespace spent::formats::accounting
