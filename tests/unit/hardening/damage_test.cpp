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

}  // namespace
}  // namespace spent::test
