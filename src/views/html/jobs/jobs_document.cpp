#include "views/html/jobs/jobs_document.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "jobs/cube.h"
#include "jobs/findings.h"
#include "jobs/groups.h"
#include "jobs/outline.h"
#include "views/answer.h"
#include "views/html/jobs/job_notes.h"
#include "views/jobs/job_fields.h"

namespace spent::views::html {
namespace {

using jobs::Cube;
using jobs::Job;

// Together these keep a page under 10 MB: a cell takes up to about 40 bytes, and a job about 60.
constexpr std::size_t kMostCells = 180'000;
constexpr std::size_t kMostListedJobs = 20'000;
constexpr double kKibibyte = 1024;
constexpr double kUnknown = -1;

/// What the page sums for its cells and shows for its jobs alike. Each is written in whole parts of its unit.
struct BillMeasure {
  const char* name;
  double scale;
  std::optional<double> (*of)(const jobs::Usage&);
  bool needs_weights = false;  ///< Without them it would repeat the core-seconds.
};
constexpr BillMeasure kBillMeasures[] = {
    {"cost", 1e4, [](const jobs::Usage& usage) { return usage.cost.exact(); }},
    {"wastedCost", 1e4, [](const jobs::Usage& usage) { return usage.wasted_cost.exact(); }},
    {"billing", 1, [](const jobs::Usage& usage) { return usage.billing_seconds.value(); }, true},
    {"wastedBilling", 1, [](const jobs::Usage& usage) { return usage.wasted_billing_seconds.value(); }, true},
    {"gpuIdle", 1, [](const jobs::Usage& usage) { return usage.idle_gpu_seconds.value(); }},
    {"gpuMeasured", 1, [](const jobs::Usage& usage) { return std::optional(usage.gpu.held); }},
    {"gpuAtPeak", 1, [](const jobs::Usage& usage) { return std::optional(usage.peak_gpu_seconds); }},
    {"energy", 1e4, [](const jobs::Usage& usage) { return usage.energy_kwh.exact(); }},
    {"estimatedEnergy", 1e4, [](const jobs::Usage& usage) { return std::optional(usage.estimated_kwh); }},
    {"metered", 1, [](const jobs::Usage& usage) { return std::optional(usage.metered_core_seconds); }}};

/// Numbers the names of one kind for the page. Only those that it needs are written.
class NameList {
 public:
  explicit NameList(const jobs::Ledger& ledger) : ledger_(ledger) {}

  std::size_t operator()(jobs::Name name) {
    const auto [entry, is_new] = indices_.try_emplace(name, texts_.size());
    if (is_new) texts_.push_back(name == Cube::kPooled ? Value() : Value(ledger_.text(name)));
    return entry->second;
  }
  const Value::Array& texts() const { return texts_; }

 private:
  const jobs::Ledger& ledger_;
  std::map<jobs::Name, std::size_t> indices_;
  Value::Array texts_;
};

class JobsWriter {
 public:
  JobsWriter(Document& document, const jobs::Selection& selection)
      : document_(document),
        selection_(selection),
        ledger_(selection.ledger()),
        cube_(selection, kMostCells) {}

  void write(const JobsInput& input) {
    write_periods("", cube_.period(), cube_.periods());
    write_cells();
    write_outline();
    const std::vector<const Job*> listed = costliest_jobs(input.links);
    write_jobs(listed);
    write_bill(listed);
    write_links(listed, input.links);
    write_job_notes(document_, selection_, listed, input);
    JsonWriter& json = document_.json();
    json.member("users", users_.texts())
        .member("accounts", accounts_.texts())
        .member("queues", queues_.texts());
    json.member("names", names_.texts()).member("byWait", cube_.by_wait());
    json.member("outcomes", Value::Array(jobs::kOutcomeNames.begin(), jobs::kOutcomeNames.end()));
    json.member("waitBandEnds", Value::Array(jobs::kWaitBandEnds.begin(), jobs::kWaitBandEnds.end()));
  }

 private:
  void write_periods(const std::string& prefix, jobs::Period period, const jobs::Periods& periods) {
    constexpr std::string_view kPeriodNames[] = {"hour", "day", "week", "month", "quarter", "year"};
    document_.json().member(prefix + "period", kPeriodNames[static_cast<std::size_t>(period)]);
    document_.add_column(prefix + "periodStart", periods.size(), [&](std::size_t index) {
      return ledger_.calendar().as_shown(periods[index].start);
    });
    document_.add_column(prefix + "periodSeconds", periods.size(),
                         [&](std::size_t index) { return periods[index].seconds(); });
  }

  void write_outline() {
    constexpr std::size_t kLayers = 9;
    const jobs::Period period = jobs::finest_period(selection_);
    if (period == cube_.period()) return;
    const jobs::Periods periods(selection_, period);
    write_periods("outline.", period, periods);
    const jobs::Outline outline(selection_, periods);
    document_.add_column("outline.core", outline.held);
    document_.add_column("outline.unmeasured", outline.unmeasured);
    document_.add_column("outline.cpuUsed", outline.used);
    const auto write_layers = [&](std::string_view owner, jobs::Name Job::*member, NameList& names) {
      for (const auto& layer : jobs::Outline::layers(selection_, periods, member, kLayers)) {
        document_.add_column(fmt::format("outline.{}{}", owner, names(layer.name)), layer.held);
      }
    };
    write_layers("user", &Job::user, users_);
    write_layers("account", &Job::account, accounts_);
    write_layers("queue", &Job::queue, queues_);
  }

  void write_keys(const std::string& prefix, const std::vector<Cube::Key>& keys) {
    const auto add = [&](const char* name, const std::function<double(const Cube::Key&)>& value_of) {
      document_.add_column(prefix + name, keys.size(),
                           [&](std::size_t index) { return value_of(keys[index]); });
    };
    add("user", [&](const Cube::Key& key) { return users_(key.user); });
    add("account", [&](const Cube::Key& key) { return accounts_(key.account); });
    add("queue", [&](const Cube::Key& key) { return queues_(key.queue); });
    add("outcome", [](const Cube::Key& key) { return static_cast<int>(key.outcome); });
    add("wait", [](const Cube::Key& key) { return key.band; });
    add("period", [](const Cube::Key& key) { return key.period; });
  }

  /// Whole numbers pack small. What rounding takes from one cell goes to the next, so sums do not drift.
  void write_measure(const std::string& name, const std::function<double(const Cube::Cell&)>& value_of) {
    double owed = 0;
    document_.add_column("cell." + name, cube_.cells().size(), [&](std::size_t index) {
      const double exact = value_of(cube_.cells()[index]);
      if (exact == 0) return 0.0;
      const double whole = std::max(0.0, std::round(exact + owed));
      owed += exact - whole;
      return whole;
    });
  }

  void write_cells() {
    using Cell = Cube::Cell;
    std::vector<Cube::Key> keys;
    keys.reserve(cube_.cells().size());
    for (const Cell& cell : cube_.cells()) keys.push_back(cell.key);
    write_keys("cell.", keys);
    write_measure("started", [](const Cell& cell) { return cell.started; });
    write_measure("carried", [](const Cell& cell) { return cell.usage.jobs - cell.started; });
    write_measure("core", [](const Cell& cell) { return cell.usage.core_seconds.value().value_or(0); });
    write_measure("gpu", [](const Cell& cell) { return cell.usage.gpu_seconds.value().value_or(0); });
    write_measure("wasted",
                  [](const Cell& cell) { return cell.usage.wasted_core_seconds.value().value_or(0); });
    write_measure("cpuUsed", [](const Cell& cell) { return cell.usage.cpu.used; });
    // Nearly always zero, where the core-seconds that were measured would repeat a whole column.
    write_measure("unmeasured", [](const Cell& cell) {
      return cell.usage.core_seconds.value().value_or(0) - cell.usage.cpu.held;
    });
    write_measure("memoryUsed", [](const Cell& cell) { return cell.usage.memory.used / kKibibyte; });
    write_measure("memoryHeld", [](const Cell& cell) { return cell.usage.memory.held / kKibibyte; });
    write_measure("wallUsed", [](const Cell& cell) { return cell.usage.walltime.used; });
    write_measure("wallHeld", [](const Cell& cell) { return cell.usage.walltime.held; });
    for (std::size_t band = 0; band < jobs::kWaitBands; ++band) {
      write_measure("waits" + std::to_string(band), [band](const Cell& cell) { return cell.waits[band]; });
    }
  }

  void write_bill(const std::vector<const Job*>& listed) {
    const jobs::Usage whole = total_usage(selection_);
    for (const BillMeasure& measure : kBillMeasures) {
      // The page takes a column that is missing for one of unknowns.
      if (!measure.of(whole) || (measure.needs_weights && !whole.is_weighted())) continue;
      write_measure(measure.name, [&](const Cube::Cell& cell) {
        return measure.of(cell.usage).value_or(0) * measure.scale;
      });
      document_.add_column(std::string("job.") + measure.name, listed.size(), [&](std::size_t index) {
        const std::optional<double> value = measure.of(jobs::Usage::of(*listed[index], ledger_.tariff()));
        return value ? std::round(*value * measure.scale) : kUnknown;
      });
    }
  }

  /// The costliest of all, the costliest of each user, and those that have a profile, the costliest first.
  std::vector<const Job*> costliest_jobs(const std::vector<ProfileLink>& links) const {
    std::vector<const Job*> all = selection_.jobs();
    std::stable_sort(all.begin(), all.end(),
                     [](const Job* a, const Job* b) { return a->core_seconds() > b->core_seconds(); });
    const std::size_t users = selection_.largest({&Job::user}, kMostListedJobs).size();
    const std::size_t each = kMostListedJobs / std::max<std::size_t>(users, 2);
    std::vector<std::size_t> seen(ledger_.name_count());
    std::vector<const Job*> listed;
    std::size_t for_users = 0;
    std::size_t for_profiles = 0;
    for (const Job* job : all) {
      const bool leads_its_user = seen[static_cast<std::size_t>(job->user)]++ < each;
      const auto covers = [&](const ProfileLink& link) { return link.covers(ledger_, *job); };
      if (listed.size() < kMostListedJobs || (leads_its_user && for_users++ < kMostListedJobs) ||
          (std::ranges::any_of(links, covers) && for_profiles++ < kMostListedJobs)) {
        listed.push_back(job);
      }
    }
    return listed;
  }

  void write_links(const std::vector<const Job*>& listed, const std::vector<ProfileLink>& links) {
    Value::Array profiles;
    for (const ProfileLink& link : links) {
      profiles.emplace_back(Value::Object{{"document", link.document()}, {"name", link.name()}});
      document_.add_column("job.profile" + std::to_string(link.document()), listed.size(),
                           [&](std::size_t index) { return link.covers(ledger_, *listed[index]); });
    }
    document_.json().member("profiles", profiles);
  }

  void write_jobs(const std::vector<const Job*>& listed) {
    Value::Array ids;
    std::vector<Cube::Key> keys;
    std::vector<double> last_periods;
    for (const Job* job : listed) {
      ids.emplace_back(accounting::short_id(ledger_, *job));
      Cube::Key& key = keys.emplace_back(cube_.key_of(*job));
      double& last = last_periods.emplace_back(kUnknown);
      if (!job->start) continue;
      cube_.periods().split(*job, [&](std::size_t period, double /*share*/) {
        if (key.period < 0) key.period = static_cast<std::int16_t>(period);
        last = static_cast<double>(period);
      });
    }
    document_.json().member("ids", ids);
    write_keys("job.", keys);
    document_.add_column("job.lastPeriod", last_periods);
    write_figures(listed);
  }

  void write_figures(const std::vector<const Job*>& listed) {
    const auto add = [&](const std::string& name,
                         const std::function<std::optional<double>(const Job&)>& value_of) {
      document_.add_column("job." + name, listed.size(), [&](std::size_t index) {
        return std::round(value_of(*listed[index]).value_or(kUnknown));
      });
    };
    add("name", [&](const Job& job) { return names_(job.name); });
    add("start", [&](const Job& job) {
      return job.start ? std::optional<double>(ledger_.calendar().as_shown(*job.start)) : std::nullopt;
    });
    add("waitSeconds", &Job::wait_seconds);
    add("wallSeconds", [](const Job& job) { return job.wall_seconds; });
    add("cores", [](const Job& job) { return job.cores.number(); });
    add("gpus", [](const Job& job) { return job.gpus.number(); });
    // Nearly always zero, so these pack to nothing.
    add("releasedCore", [](const Job& job) { return job.released_core_seconds; });
    add("releasedGpu", [](const Job& job) { return job.released_gpu_seconds; });
    add("wasted", &Job::wasted_core_seconds);
    add("nodes", [](const Job& job) { return job.nodes.number(); });
    add("cpuMilliseconds", [](const Job& job) { return jobs::ratio(job.cpu_seconds.number(), 0.001); });
    add("memoryUsed", [](const Job& job) { return jobs::ratio(job.mem_used_bytes.number(), kKibibyte); });
    add("memoryHeld",
        [](const Job& job) { return jobs::ratio(job.mem_requested_bytes.number(), kKibibyte); });
    add("wallHeld", [](const Job& job) { return job.wall_requested_seconds.number(); });
    add("cpuIsBound", [](const Job& job) { return job.cpu_is_lower_bound; });
    add("memoryIsBound", [](const Job& job) { return job.mem_is_lower_bound; });
    // With these two, the page finds when a job held its cores.
    add("zoneShift",
        [&](const Job& job) { return job.start ? ledger_.calendar().as_shown(*job.start) - *job.start : 0; });
    add("suspended", [](const Job& job) { return job.start ? job.span()->seconds() - job.wall_seconds : 0; });
  }

  Document& document_;
  const jobs::Selection& selection_;
  const jobs::Ledger& ledger_;
  const Cube cube_;
  NameList users_{ledger_};
  NameList accounts_{ledger_};
  NameList queues_{ledger_};
  NameList names_{ledger_};
};

/// "CET", or "CET/CEST" if the clocks changed.
std::string zone_words(const jobs::Selection& selection) {
  if (!selection.period()) return {};
  const jobs::Calendar& calendar = selection.ledger().calendar();
  const jobs::Periods months(selection, jobs::Period::month);
  std::string first = calendar.format(selection.period()->start, "%Z");
  for (std::size_t month = 0; month < months.size(); ++month) {
    const std::string later = calendar.format(months[month].end, "%Z");
    if (later != first) return first.append("/").append(later);
  }
  return first;
}

}  // namespace

ProfileLink::ProfileLink(std::size_t document, std::string name, const jobs::Selection& priced)
    : document_(document), name_(std::move(name)) {
  for (const Job* job : priced.jobs()) runs_.emplace(job->start.number(), priced.ledger().id_of(*job));
}

bool ProfileLink::covers(const jobs::Ledger& ledger, const Job& job) const {
  return runs_.contains({job.start.number(), ledger.id_of(job)});
}

void add_jobs(Report& report, const jobs::Selection& selection, const JobsInput& input) {
  Document& document = report.add("jobs", input.name);
  const jobs::Site& site = selection.ledger().site();
  const jobs::Group all = whole_group(selection);
  const jobs::Waits& waits = all.waits;
  const jobs::Usage& whole = all.usage;
  document.json().members({{"jobs", whole.jobs},
                           {"knowsCores", whole.core_seconds.value().has_value()},
                           {"knowsWaste", whole.wasted_core_seconds.value().has_value()},
                           {"waitMedian", waits.median},
                           {"waitP95", waits.p95},
                           {"knowsCost", whole.cost.exact().has_value()},
                           {"isWeighted", whole.is_weighted()},
                           {"currency", site.currency},
                           {"gramsPerKwh", site.grams_per_kwh},
                           {"capacity", site.capacity},
                           {"findings", to_value(jobs::findings(selection))},
                           {"firstInstant", selection.period() ? selection.period()->start : 0},
                           {"zone", zone_words(selection)},
                           {"writtenWith", input.filter},
                           {"warnings", to_value(input.warnings)}});
  JobsWriter(document, selection).write(input);
}

}  // namespace spent::views::html
