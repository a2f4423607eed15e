#include <spent/jobs.h>

#include <stdexcept>

#include "analysis/inputs.h"
#include "api/document_state.h"
#include "jobs/hosts.h"
#include "jobs/selection.h"

namespace spent {
namespace {

const jobs::Ledger& ledger_in(const Document& document) { return *Access::contents(document).jobs; }

}  // namespace

Jobs::Jobs(Document document) : document_(std::move(document)) {
  analysis::require_model(Access::contents(document_), formats::Model::jobs);
}

std::size_t Jobs::size() const { return ledger_in(document_).size(); }

std::uint64_t Jobs::rejected() const { return ledger_in(document_).rejected; }

LeftOutJobs Jobs::left_out() const {
  using enum jobs::Omission;
  const jobs::LeftOutCounts counts = jobs::Selection(ledger_in(document_)).left_out();
  return {counts[running], counts[pending], counts[never_started], counts[end_missing]};
}

Job Jobs::at(std::size_t index) const {
  const jobs::Ledger& ledger = ledger_in(document_);
  if (index >= ledger.size()) throw std::out_of_range("spent::Jobs::at");
  const jobs::Job& run = ledger[index];
  const auto text = [&](jobs::Name name) { return std::string(ledger.text(name)); };
  Job job{.id = ledger.id_of(run),
          .cluster = text(run.cluster),
          .user = text(run.user),
          .group = text(run.group),
          .account = text(run.account),
          .queue = text(run.queue),
          .name = text(run.name),
          .state = std::string(run.outcome == jobs::Outcome::unknown ? "" : name_of(run.outcome)),
          .exit_code = run.exit_code.optional(),
          .submit = run.submit.optional(),
          .start = run.start.optional(),
          .end = run.end.optional(),
          .cores = run.cores.optional(),
          .nodes = run.nodes.optional(),
          .gpus = run.gpus.optional(),
          .wall_seconds = static_cast<double>(run.wall_seconds),
          .wall_requested_seconds = run.wall_requested_seconds.number(),
          .cpu_seconds = run.cpu_seconds.number(),
          .mem_used_bytes = run.mem_used_bytes.optional(),
          .mem_requested_bytes = run.mem_requested_bytes.optional(),
          .cpu_is_lower_bound = run.cpu_is_lower_bound,
          .mem_is_lower_bound = run.mem_is_lower_bound,
          .resized = run.resized,
          .core_seconds = run.core_seconds(),
          .gpu_seconds = run.gpu_seconds(),
          .signal = run.signal.optional(),
          .failed_steps = run.failed_steps.optional(),
          .qos = text(run.qos),
          .eligible = run.eligible.optional(),
          .billing_seconds = run.billing_seconds(),
          .gpu_efficiency = run.gpu_efficiency(),
          .gpu_is_peak = run.gpu_is_peak};
  job.hosts = jobs::expand_hosts(ledger.text(run.hosts));
  return job;
}

}  // namespace spent
