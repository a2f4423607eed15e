#include <spent/jobs.h>

#include <stdexcept>

#include "api/document_state.h"
#include "jobs/hosts.h"
#include "jobs/ledger.h"

namespace spent {
namespace {

const jobs::Ledger& ledger_in(const Document& document) { return *Access::contents(document).jobs; }

template <class Number>
std::optional<Number> as_optional(jobs::Known<Number> known) {
  return known ? std::optional(*known) : std::nullopt;
}

}  // namespace

Jobs::Jobs(Document document) : document_(std::move(document)) {
  const formats::Contents& contents = Access::contents(document_);
  if (!contents.jobs) throw Error(contents.name + ": this is " + contents.format + ", not an accounting log");
}

std::size_t Jobs::size() const { return ledger_in(document_).size(); }

std::uint64_t Jobs::rejected() const { return ledger_in(document_).rejected; }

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
          .exit_code = as_optional(run.exit_code),
          .submit = as_optional(run.submit),
          .start = as_optional(run.start),
          .end = as_optional(run.end),
          .cores = as_optional(run.cores),
          .nodes = as_optional(run.nodes),
          .gpus = as_optional(run.gpus),
          .wall_seconds = static_cast<double>(run.wall_seconds),
          .wall_requested_seconds = run.wall_requested_seconds.number(),
          .cpu_seconds = run.cpu_seconds.number(),
          .mem_used_bytes = as_optional(run.mem_used_bytes),
          .mem_requested_bytes = as_optional(run.mem_requested_bytes)};
  for (jobs::HostShare& host : jobs::expand_hosts(ledger.text(run.hosts)))
    job.hosts.push_back(std::move(host.host));
  return job;
}

}  // namespace spent
