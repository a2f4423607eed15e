#include <set>
#include <string>

#include "profile/profile.h"
#include "samples.h"
#include "support/profiles.h"

namespace spent::test {
namespace {

TEST(Damaged, AnyPrefixGivesAResultOrAnErrorThatNamesTheInput) {
  for (const auto& [format, text] : text_samples()) {
    for (std::size_t size = 0; size < text.size(); size += 1 + text.size() / 31) {
      try {
        const formats::Contents cut = load_text(text.substr(0, size));
        EXPECT_TRUE(cut.runs || cut.jobs || cut.program) << format << " at " << size;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::StartsWith("input:")) << format << " at " << size;
      }
    }
  }
}

void expect_costs_to_add_up(const profile::Profile& run) {
  for (const profile::Metric& metric : run.metrics) {
    if (metric.accuracy != profile::Accuracy::exact || metric.adding == profile::Adding::peak) continue;
    double sum = metric.self[profile::kRoot];
    for (const auto& [name, self_and_total] : costs(run, metric.name)) sum += self_and_total.first;
    EXPECT_NEAR(sum, metric.total(), 1e-9 * metric.total()) << metric.name;
  }
}

TEST(Damaged, SelfCostsAndTheRestAddUpInWholeAndCutFiles) {
  for (const auto& [format, text] : text_samples()) {
    SCOPED_TRACE(format);
    // JSON and programs are refused when they are cut.
    const bool can_be_cut = !text.starts_with('{') && format != "accelerate" && format != "pbs";
    for (const std::size_t size : {text.size(), can_be_cut ? text.size() * 9 / 10 : text.size()}) {
      const formats::Contents contents = load_text(text.substr(0, size));
      if (contents.runs) std::ranges::for_each(contents.runs->profiles, expect_costs_to_add_up);
    }
  }
}

void expect_part_of(const profile::Profile& cut, const profile::Profile& whole) {
  constexpr double kRounding = 1 + 1e-9;
  for (const profile::Metric& metric : cut.metrics) {
    SCOPED_TRACE(metric.name);
    ASSERT_NE(whole.find_metric(metric.name), nullptr);
    EXPECT_LE(metric.total(), whole.metric(metric.name).total() * kRounding);
    Costs all = costs(whole, metric.name);
    for (const auto& [name, self_and_total] : costs(cut, metric.name)) {
      EXPECT_LE(self_and_total.first, all[name].first * kRounding) << name;
      // In a call graph, a total within a cycle is an upper bound, which a cut can loosen.
      if (!metric.stated.function_totals.empty()) continue;
      EXPECT_LE(self_and_total.second, all[name].second * kRounding) << name;
    }
  }
}

TEST(Damaged, ACutFilesFiguresAreAPartOfTheWholeFiles) {
  std::set<std::string> compared;
  for (const auto& [format, text] : text_samples()) {
    const formats::Contents whole = load_text(text);
    for (std::size_t size = text.size() - 1; whole.runs && size > text.size() / 10;
         size -= 1 + text.size() / 13) {
      SCOPED_TRACE(format + " at " + std::to_string(size));
      formats::Contents cut;
      try {
        cut = load_text(text.substr(0, size));
      } catch (const Error&) {
        continue;  // A refusal gives no figures.
      }
      ASSERT_LE(cut.runs->profiles.size(), whole.runs->profiles.size());
      for (std::size_t run = 0; run < cut.runs->profiles.size(); ++run)
        expect_part_of(cut.runs->profiles[run], whole.runs->profiles[run]);
      if (size < text.size() - 1) compared.insert(format);
    }
  }
  EXPECT_THAT(compared, testing::IsSupersetOf({"ghc-prof", "ghc-hp", "rprof", "perf-script", "folded"}));
}

}  // namespace
}  // namespace spent::test
