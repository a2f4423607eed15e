#include "views/jobs/step_fields.h"

#include "base/units.h"
#include "views/jobs/ending.h"

namespace spent::views::accounting {

Fields<jobs::Step> step_fields(const jobs::Ledger& ledger, const jobs::Job& job) {
  using jobs::Step;
  const auto id_of = [](const Step& step) -> Value {
    if (step.kind != Step::Kind::launched) return step.kind == Step::Kind::script ? "batch" : "extern";
    if (step.number >= Step::kUnnumbered) return {};
    const std::uint32_t part = step.number >> Step::kPartShift;
    return std::to_string(step.number % (1U << Step::kPartShift)) +
           (part > 0 ? "+" + std::to_string(part) : "");
  };
  // Slurm gives zero for what it did not gather, but a step that it sampled has some memory.
  const auto cpu_of = [](const Step& step) -> std::optional<double> {
    if (step.cpu_seconds.value_or(0) == 0 && !step.task_mem_bytes && !step.mem_bytes) return std::nullopt;
    return step.cpu_seconds.value_or(0);
  };
  const auto count = [](jobs::OptionalNumber<std::uint32_t> Step::*member) {
    return [member](const Step& step) { return (step.*member).number(); };
  };
  return {
      {column("id", "step"), id_of},
      {column("name", "program"),
       [&ledger](const Step& step) { return Value::unless_empty(ledger.text(step.name)); }},
      {column("state", ""),
       [](const Step& step) {
         return step.outcome == jobs::Outcome::unknown ? Value() : Value(name_of(step.outcome));
       }},
      {column("", "state"), [&job](const Step& step) { return brief_step_ending(step, job); }},
      {column("exit_code", "", unit::kPlain),
       [](const Step& step) {
         return step.outcome == jobs::Outcome::running ? Value() : Value(step.exit_code);
       }},
      {column("signal", "", unit::kPlain), [](const Step& step) { return Value::unless_zero(step.signal); }},
      {column("wall_seconds", "elapsed", unit::kSeconds), count(&Step::wall_seconds)},
      {column("tasks", "tasks", unit::kCount, 1), count(&Step::tasks)},
      {column("cores", "cores", unit::kCount, 2), count(&Step::cores)},
      {column("nodes", "", unit::kCount), count(&Step::nodes)},
      {column("cpu_seconds", "CPU time", unit::kSeconds), cpu_of},
      {column("mem_used_bytes", "memory", unit::kBytes),
       [](const Step& step) {
         return step.mem_bytes ? larger(step.mem_bytes, step.task_mem_bytes).number() : std::nullopt;
       }},
      {column("task_mem_bytes", "largest task", unit::kBytes, 3),
       [](const Step& step) { return step.task_mem_bytes.number(); }}};
}

}  // namespace spent::views::accounting
