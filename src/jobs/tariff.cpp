#include "jobs/tariff.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <limits>

#include "jobs/ledger.h"

namespace spent::jobs {
namespace {

struct Extremes {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;

  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
};

/// The logs give a job's billing units, and not the weights behind them. A core weighs 1 by custom; less
/// where some job was billed less, and more only where jobs with unlike memory were all billed alike.
void add_core_weights(const Ledger& ledger, Site& site) {
  struct ForEachCore {
    Extremes billing;
    Extremes memory;
  };
  absl::flat_hash_map<Name, ForEachCore> queues;
  for (std::size_t index = 0; index < ledger.size(); ++index) {
    const Job& job = ledger[index];
    if (!job.billing || job.cores.value_or(0) == 0 || job.gpus.value_or(0) > 0) continue;
    ForEachCore& queue = queues[job.queue];
    queue.billing.add(static_cast<double>(*job.billing) / *job.cores);
    if (job.mem_requested_bytes) queue.memory.add(static_cast<double>(*job.mem_requested_bytes) / *job.cores);
  }
  for (const auto& [name, queue] : queues) {
    const bool memory_is_free =
        queue.billing.least == queue.billing.most && queue.memory.least < queue.memory.most;
    std::optional<double>& weight = site.partitions[std::string(ledger.text(name))].core_weight;
    if (!weight) weight = site.terms.core_weight;
    if (!weight) weight = memory_is_free ? queue.billing.least : std::min(1.0, queue.billing.least);
  }
}

Terms filled_from(Terms terms, const Terms& cluster) {
  // A partition's own rate for cores or GPUs comes before the cluster's for billing units.
  if (!terms.has_rates()) terms.billing_hour = cluster.billing_hour;
  for (const auto term :
       {&Terms::core_hour, &Terms::gpu_hour, &Terms::core_watts, &Terms::gpu_watts, &Terms::core_weight}) {
    if (!(terms.*term)) terms.*term = cluster.*term;
  }
  return terms;
}

std::optional<double> product(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::optional(*a * *b) : std::nullopt;
}

/// Of those that are known.
std::optional<double> sum_of(std::optional<double> a, std::optional<double> b) {
  return a ? *a + b.value_or(0) : b;
}

}  // namespace

Tariff::Tariff(const Ledger& ledger, Site& site)
    : terms_{site.terms}, pue_(site.pue), has_rates_(site.has_rates()) {
  add_core_weights(ledger, site);
  for (std::uint32_t index = 0;
       index < ledger.name_count() && !(site.partitions.empty() && site.gpus.empty()); ++index) {
    const std::string_view name = ledger.text(Name{index});
    if (const auto gpu = site.gpus.find(name); gpu != site.gpus.end())
      gpus_.emplace_back(Name{index}, gpu->second);
    if (const auto partition = site.partitions.find(name); partition != site.partitions.end()) {
      places_.resize(index);
      places_.push_back(static_cast<std::uint32_t>(terms_.size()));
      terms_.push_back(filled_from(partition->second, site.terms));
    }
  }
  has_watts_ = std::ranges::any_of(terms_, [](const Terms& terms) { return terms.core_watts.has_value(); });
  for (std::size_t index = 0; has_rates_ && index < ledger.size(); ++index) {
    if (ledger[index].cores && !cost(ledger[index])) ++unpriced_;
  }
}

std::optional<double> Tariff::gpu_term(const Job& job, std::optional<double> Terms::*term) const {
  for (const auto& [name, terms] : gpus_) {
    if (name == job.gpu_type && terms.*term) return terms.*term;
  }
  return terms_of(job.queue).*term;
}

std::optional<double> Tariff::price(const Job& job, std::optional<double> core_seconds,
                                    std::optional<double> gpu_seconds,
                                    std::optional<double> billing_seconds) const {
  const Terms& terms = terms_of(job.queue);
  if (terms.billing_hour && job.billing) return product(hours(billing_seconds), terms.billing_hour);
  return sum_of(product(hours(core_seconds), terms.core_hour),
                product(hours(gpu_seconds), gpu_term(job, &Terms::gpu_hour)));
}

std::optional<double> Tariff::wasted_cost(const Job& job) const {
  return price(job, job.wasted_core_seconds(), job.wasted_gpu_seconds(), wasted_billing_seconds(job));
}

std::optional<double> Tariff::cost(const Job& job, Shares shares) const {
  return price(job, product(job.core_seconds(), shares.cores),
               shares.gpus > 0 ? product(job.gpu_seconds(), shares.gpus) : std::nullopt,
               billing_seconds(job, shares));
}

double Tariff::core_billing_seconds(const Job& job) const {
  return std::min(job.billing_seconds().value_or(0),
                  job.core_seconds().value_or(0) * terms_of(job.queue).core_weight.value_or(1));
}

std::optional<double> Tariff::billing_seconds(const Job& job, Shares shares) const {
  if (!job.billing) return std::nullopt;
  const double cores = core_billing_seconds(job);
  return cores * shares.cores +
         (*job.billing_seconds() - cores) * (job.gpus.value_or(0) > 0 ? shares.gpus : shares.memory);
}

std::optional<double> Tariff::wasted_billing_seconds(const Job& job) const {
  const std::optional<double> billed = job.billing_seconds();
  if (!billed || is_lost(job.outcome)) return billed;
  const auto unused = [](double seconds, std::optional<double> efficiency) {
    return efficiency && seconds > 0 ? std::optional(seconds * std::max(0.0, 1 - *efficiency)) : std::nullopt;
  };
  const double cores = core_billing_seconds(job);
  return sum_of(
      unused(cores, job.cpu_efficiency()),
      unused(*billed - cores, job.gpus.value_or(0) > 0 ? job.gpu_efficiency() : job.mem_efficiency()));
}

std::optional<double> Tariff::energy_kwh(const Job& job) const {
  constexpr double kJoulesPerKwh = 3.6e6;
  constexpr double kWattsPerByte = 0.3725 / (1 << 30);  // Green Algorithms' figure.
  if (job.energy_joules) return *job.energy_joules * pue_ / kJoulesPerKwh;
  // Where the CPU time was not measured, every core is taken to have been busy.
  const std::optional<double> busy =
      job.measured_cpu_seconds() ? job.measured_cpu_seconds() : job.core_seconds();
  const std::optional<double> cores = product(busy, terms_of(job.queue).core_watts);
  const std::optional<double> gpus =
      job.gpus.value_or(0) > 0 ? product(job.gpu_seconds(), gpu_term(job, &Terms::gpu_watts)) : 0;
  if (!cores || !gpus) return std::nullopt;
  const double memory = job.mem_requested_bytes.number().value_or(0) * kWattsPerByte * job.wall_seconds;
  return (*cores + *gpus + memory) * pue_ / kJoulesPerKwh;
}

}  // namespace spent::jobs
