#include <absl/strings/escaping.h>

#include "base/compression.h"
#include "dumps.h"

namespace spent::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Bill = WithDump;

const Row kBigMemory{.gibibytes = 64, .used_gibibytes = 16, .billing = 17};

TEST_F(Bill, UnusedMemoryThatWasBilledIsWaste) {
  const Value totals = jobs({kBigMemory}, "--billing-rate 0.5")["totals"];
  EXPECT_EQ(totals["billing_hours"], 17);
  EXPECT_EQ(totals["cost"], 8.5);
  // Three quarters of the 16 units that its core does not account for.
  EXPECT_EQ(totals["wasted_billing_hours"], 12);
  EXPECT_EQ(totals["wasted_cost"], 6);
  EXPECT_EQ(totals["wasted_core_seconds"], 0);
}

TEST_F(Bill, ADearCoreIsNotTakenForMemory) {
  const Row small{.id = "2", .gibibytes = 2, .used_gibibytes = 1, .billing = 3};
  EXPECT_EQ(jobs({{.billing = 3}, small})["totals"]["wasted_billing_hours"], 0);
  EXPECT_EQ(jobs({{.billing = 3}}, "", "core_weight: 3")["totals"]["wasted_billing_hours"], 0);
}

TEST_F(Bill, TheNearestRateAppliesAndFlagsOverrideAll) {
  const std::vector<Row> rows = {kBigMemory,
                                 {.id = "2", .queue = "fast", .cores = 2},
                                 {.id = "3", .queue = "gpu", .gpus = "gres/gpu=2,gres/gpu:a100=2,"},
                                 {.id = "4", .queue = "gpu", .gpus = "gres/gpu=2,"}};
  const std::string site =
      "currency: EUR\nbilling_hour: 1\npartitions:\n  fast: {core_hour: 3}\n  gpu: {core_hour: 1, gpu_hour: "
      "10}\ngpus:\n  a100: {gpu_hour: 100}\n";
  const auto costs = [&](const std::string& options) {
    const Value listed = jobs(rows, "--list " + options, site);
    std::vector<double> each;
    for (const Value& row : *listed["rows"].array()) each.push_back(number(row["cost"]));
    return each;
  };
  EXPECT_THAT(costs(""), testing::ElementsAre(17, 6, 201, 21));
  EXPECT_THAT(costs("--rate 2 --gpu-rate 5"), testing::ElementsAre(2, 4, 12, 12));
  EXPECT_THAT(costs("--billing-rate 2"), testing::ElementsAre(34, 4, 2, 2));
  // Sums by one key keep fewer names of each job.
  EXPECT_EQ(jobs(rows, "--by user", site)["groups"][0]["cost"], 245);
  EXPECT_THAT(shell("spent jobs " + files(rows, site)).out, HasSubstr("cost 245.00 EUR"));
  EXPECT_THAT(shell("spent jobs " + files(rows, "partitions: {fast: {core_hour: 3}}")).err,
              HasSubstr("no rate applies to 3 jobs"));
}

TEST_F(Bill, AParentIncludesItsChildren) {
  const std::vector<Row> rows = {{.account = "physics", .cores = 4},
                                 {.id = "2", .account = "optics", .cores = 2},
                                 {.id = "3", .account = "art"}};
  const std::string site = "accounts: {physics: {parent: science}, optics: {parent: physics}}";
  const Value all = jobs(rows, "--by account", site);
  std::map<std::string, double> hours;
  for (const Value& group : *all["groups"].array())
    hours[*group["key"]["account"].text()] = number(group["billing_hours"]);
  EXPECT_EQ(hours,
            (std::map<std::string, double>{{"science", 6}, {"physics", 6}, {"optics", 2}, {"art", 1}}));
  EXPECT_EQ(all["totals"]["billing_hours"], 7);
  EXPECT_EQ(jobs(rows, "--account science", site)["totals"]["core_hours"], 6);
}

TEST_F(Bill, AWrongSiteFileIsRefusedAtItsLine) {
  for (const auto& [site, message] : std::vector<std::pair<std::string, std::string>>{
           {"currency: EUR\ncore_huor: 1\n",
            "site.yaml:2: there is no key \"core_huor\" here; choose from core_hour,"},
           {"partitions:\n  gpu:\n    rate: 1\n", "site.yaml:3: there is no key \"rate\""},
           {"\ncore_hour: 0,04\n", "site.yaml:2: core_hour takes a number"},
           {"pue: 1\npue: 2\n", "site.yaml:2: the key \"pue\" is here twice"},
           {"accounts:\n  a: {parent: b}\n  b: {parent: a}\n",
            "site.yaml:3: this would put the account \"b\" below itself"},
           {"accounts:\n  a: {budget: 500}\n", "site.yaml:2: budget takes one amount"},
           {"pue: 1\n---\npue: 2\n", "site.yaml:3: a second YAML document"},
           {"# rates\n, pue: 1\n", "site.yaml:2: not valid YAML: a stray comma"},
           {"gpus: [a100\n", "not valid YAML"}}) {
    const Ran ran = shell("spent jobs " + files({{}}, site));
    EXPECT_EQ(ran.status, 1) << site;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST_F(Bill, TheSiteFileIsFoundInTheFoldersOfConfiguration) {
  const std::string dump = scratch.write("jobs.sacct", dump_of({{}}));
  scratch.write("system/spent/site.yaml", "core_hour: 2");
  const std::string command = fmt::format("XDG_CONFIG_HOME={0}/user XDG_CONFIG_DIRS={0}/system spent {1}",
                                          scratch.path().native(), dump);
  EXPECT_THAT(shell(command).out, HasSubstr("cost 2.00"));
  scratch.write("user/spent/site.yaml", "core_hour: 3");
  EXPECT_THAT(shell(command).out, HasSubstr("cost 3.00"));
}

using Gpus = WithDump;

Row gpu_job(const std::string& id, const std::string& percent, const std::string& hosts = "g1",
            const std::string& kind = "") {
  return {.id = id,
          .name = "job" + id,
          .gpus = "gres/gpu=4," + (kind.empty() ? "" : "gres/gpu:" + kind + "=4,"),
          .gpu_use = "gres/gpuutil=" + percent + ",",
          .hosts = hosts};
}

TEST_F(Gpus, ZeroIsIdleOnlyOnCardsThatReportTheirUse) {
  const Value listed = jobs(
      {gpu_job("1", "380"), gpu_job("2", "0"), gpu_job("3", "0", "g2"), gpu_job("4", "100", "g3", "a100"),
       gpu_job("5", "0", "g4", "a100"), gpu_job("6", "0", "g3", "1g.5gb")},
      "--list --gpu-rate 2");
  std::vector<Value> efficiencies;
  for (const Value& row : *listed["rows"].array()) efficiencies.push_back(row["gpu_efficiency"]);
  EXPECT_THAT(efficiencies, testing::ElementsAre(0.95, 0, Value(), 0.25, 0, Value()));
  const Value& totals = listed["totals"];
  EXPECT_EQ(totals["gpu_is_peak"], true);
  EXPECT_NEAR(number(totals["idle_gpu_seconds"]), (0.2 + 4 + 3 + 4) * kHour, 1e-3);
  EXPECT_EQ(totals["unmeasured_gpu_seconds"], 8 * kHour);
  EXPECT_NEAR(number(totals["wasted_cost"]), 22.4, 1e-9);
}

TEST_F(Gpus, APeakIsShownAsOne) {
  EXPECT_THAT(shell("spent jobs --list " + files({gpu_job("1", "380")})).out, HasSubstr("≤ 95.0%"));
  EXPECT_THAT(shell("spent jobs --job 1 " + files({gpu_job("1", "380")})).out,
              HasSubstr("95.0% at the peak"));
}

TEST_F(Gpus, TheMeanOfJobstatsComesBeforeAPeak) {
  const auto summary = [](std::string_view busy) {
    return "JS1:" +
           absl::Base64Escape(gzip(fmt::format(
               R"({{"gpus": 4, "nodes": {{"g1": {{"gpu_utilization": {}, "gpu_used_memory": {{"0": 3145728}}}}}}}})",
               busy)));
  };
  std::vector<Row> rows = {gpu_job("1", "400"), gpu_job("2", "400"), gpu_job("3", "400"),
                           gpu_job("4", "400")};
  rows[0].admin_comment = summary(R"({"0": 80, "1": 0, "2": 0, "3": 20})");
  rows[1].admin_comment = summary(R"({"0": 80})");
  rows[2].admin_comment = "JS1:Short";
  rows[3].admin_comment = "JS1:H4sIAAAA";
  const Value listed = jobs(rows, "--list");
  EXPECT_EQ(listed["rows"][0]["gpu_efficiency"], 0.25);
  EXPECT_EQ(listed["rows"][0]["gpu_is_peak"], false);
  EXPECT_EQ(listed["rows"][0]["gpu_mem_used_bytes"], 3 << 20);
  for (const std::size_t row : {1, 2, 3}) EXPECT_EQ(listed["rows"][row]["gpu_is_peak"], true);
  EXPECT_THAT(*listed["warnings"][0]["text"].text(), HasSubstr("as jobstats' summary"));
}

TEST_F(Gpus, IdleOnesGetAFindingAndAdvice) {
  const std::vector<Row> rows =
      daily(gpu_job("1", "0"), 5) + daily(gpu_job("2", "90"), 5, 10) + daily(gpu_job("3", "380"), 5, 20);
  EXPECT_EQ(jobs(rows)["findings"][0]["text"],
            "ann's job1 holds 4 GPUs and never uses them: 20.0 GPU-hours idle over 5 runs");
  const Value advice = jobs(rows, "--advise --gpu-rate 2")["advice"];
  EXPECT_EQ(advice[0]["advised_gpus"], 0);
  EXPECT_EQ(advice[0]["saved_cost"], 40);
  EXPECT_EQ(advice[1]["advised_gpus"], 1);
  EXPECT_THAT(*advice[1]["directives"].text(), HasSubstr("#SBATCH --gres=gpu:1"));
  EXPECT_EQ(advice[2]["advised_gpus"], 4);
}

using Energy = WithDump;

TEST_F(Energy, IsMeasuredOnlyOnNodesThatAJobHadToItself) {
  const std::vector<Row> rows = {{.joules = "3600000"},
                                 {.id = "2", .user = "bob", .joules = "7200000", .hosts = "n[2-3]"},
                                 {.id = "3", .start = kMarchFirst + 60, .joules = "7200000", .hosts = "n3"}};
  const Value bare = jobs(rows, "--list");
  EXPECT_EQ(bare["rows"][0]["energy_kwh"], 1);
  EXPECT_EQ(bare["rows"][0]["energy_is_estimate"], false);
  EXPECT_EQ(bare["rows"][1]["energy_kwh"], Value());
  EXPECT_EQ(bare["rows"][2]["energy_kwh"], Value());
  EXPECT_EQ(jobs(rows, "--by user")["totals"]["energy_kwh"], 1);

  const Value totals = jobs(rows, "", "{core_watts: 10, pue: 2, grams_per_kwh: 500}")["totals"];
  const double kwh = 2 * (1 + 2 * (10 + 4 * 0.3725) / 1000);
  EXPECT_NEAR(number(totals["energy_kwh"]), kwh, 1e-9);
  EXPECT_NEAR(number(totals["co2e_kg"]), kwh / 2, 1e-9);
  EXPECT_EQ(totals["energy_is_estimate"], true);
}

TEST_F(Energy, OneUsersLogsDoNotShowThatANodeWasTheirs) {
  const Row alone{.cores = 32, .joules = "3600000"};
  EXPECT_EQ(jobs({alone})["totals"]["energy_kwh"], Value());
  EXPECT_THAT(shell("spent jobs " + files({alone})).out, Not(HasSubstr("kWh")));
  EXPECT_EQ(jobs({alone}, "", "node_cores: 32")["totals"]["energy_kwh"], 1);
}

using Pipelines = WithDump;

TEST_F(Pipelines, NextflowTasksAreAdvisedByProcess) {
  std::vector<Row> rows = daily({.cores = 8, .gibibytes = 64}, 6);
  for (Row& row : rows) row.name = "nf-RNA_TRIM_(sample_" + row.id + ")";
  EXPECT_EQ(jobs(rows, "--by process")["groups"][0]["key"]["process"], "RNA_TRIM");
  EXPECT_EQ(jobs(rows, "--advise")["advice"][0]["directives"],
            "process {\n    withName: 'RNA[_:]TRIM' {\n        cpus = 1\n        memory = '3 GB'\n        "
            "time = '75m'\n    }\n}");
}

TEST_F(Pipelines, SnakemakeRulesShareOneProfileAcrossRuns) {
  std::vector<Row> rows =
      daily({.cores = 8, .comment = "rule_align_wildcards_a"}, 6) + daily({.comment = "rule_sort"}, 5, 10);
  for (Row& row : rows) row.name = fmt::format("{:0>8}-1111-2222-3333-444444444444", row.id);
  EXPECT_THAT(shell("spent jobs --advise " + files(rows)).out,
              AllOf(Not(HasSubstr("#SBATCH")),
                    HasSubstr("set-threads:\n  align: 1\nset-resources:\n  align:\n    mem_mb: 3072\n    "
                              "runtime: 75\n  sort:\n    mem_mb: 3072\n    runtime: 75\n")));
}

using Compare = WithDump;

TEST_F(Compare, SaysWhatAChangedRequestSaved) {
  const std::int64_t february = kMarchFirst - 28 * kDay;
  const std::vector<Row> rows = daily({.start = february, .cores = 8}, 4) + daily({.cores = 2}, 10, 10) +
                                daily({.user = "bob", .start = february}, 1, 30) +
                                daily({.user = "bob"}, 2, 40) +
                                daily({.user = "cho", .start = february}, 3, 50);
  const Value compared = jobs(rows, "--compare --since 2026-03 --until 2026-04 --rate 0.5");
  EXPECT_EQ(compared["before"]["period"]["start"], "2026-02-01T00:00:00+00:00");
  EXPECT_EQ(compared["before"]["totals"]["core_hours"], 36);
  EXPECT_EQ(compared["groups"][0]["core_hours"], 20);
  EXPECT_EQ(compared["groups"][0]["before"]["core_hours"], 32);
  EXPECT_EQ(compared["groups"][2]["key"]["user"], "cho");
  EXPECT_EQ(compared["groups"][2]["jobs"], 0);
  const Value& recurring = compared["recurring"];
  EXPECT_EQ(recurring[0]["saved_core_seconds"], 10 * 6 * kHour);
  EXPECT_EQ(recurring[0]["saved_cost"], 30);
  EXPECT_EQ(recurring[1]["request_changed"], false);
  EXPECT_EQ(recurring[1]["saved_core_seconds"], Value());
  EXPECT_EQ(recurring[2], Value());
  // The first of March stands beside the first of February.
  EXPECT_EQ(
      jobs(rows, "--compare --since 2026-03 --until 2026-04 --by day")["groups"][0]["before"]["core_hours"],
      10);
  EXPECT_THAT(shell("spent jobs --compare --since 2026-02 --until 2026-03 " + files(rows)).err,
              HasSubstr("do not cover the period before"));
}

}  // namespace
}  // namespace spent::test
