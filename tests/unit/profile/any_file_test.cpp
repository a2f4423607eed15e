#include <absl/strings/str_replace.h>

#include "base/compression.h"
#include "base/text.h"
#include "samples.h"

// What must hold for every text format of profile.
namespace spent::test {
namespace {

class AnyProfile : public testing::TestWithParam<const char*> {
 protected:
  const std::string text_ = read_file(GetParam());
};

TEST_P(AnyProfile, GivesTheSameResultHoweverItWasSaved) {
  const formats::Contents clean = load_text(text_);
  std::string utf16 = "\xff\xfe";
  for (const char c : text_) utf16.append(1, c).append(1, '\0');
  for (const std::string& saved :
       {absl::StrReplaceAll(text_, {{"\n", "\r\n"}}), absl::StrReplaceAll(text_, {{"\n", "  \n\n"}}),
        absl::StrReplaceAll(text_, {{"\t", "    "}}), "\xef\xbb\xbf" + text_,
        "Welcome!\n\n$ cat profile\n" + text_, gzip(text_), is_ascii(text_) ? utf16 : text_}) {
    const formats::Contents contents = load_text(saved);
    EXPECT_EQ(contents.format, clean.format);
    EXPECT_EQ(costs(first_run(contents)), costs(first_run(clean))) << excerpt(saved);
    EXPECT_EQ(warnings_of(contents), warnings_of(clean)) << excerpt(saved);
  }
}

TEST_P(AnyProfile, AnyPrefixGivesAtMostTheWholeOrACleanError) {
  const formats::Contents whole = load_text(text_);
  for (std::size_t size = 0; size < text_.size(); size += 1 + text_.size() / 97) {
    try {
      const formats::Contents cut = load_text(text_.substr(0, size));
      if (cut.format != whole.format) continue;
      const profile::Metric& metric = first_run(cut).metrics.front();
      EXPECT_LE(metric.total(), first_run(whole).metric(metric.name).total()) << size;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("input:")) << size;
    }
  }
}

TEST_P(AnyProfile, SelfCostsAndTheRestAddUpToTheTotal) {
  const formats::Contents contents = load_text(text_);
  const profile::Profile& run = first_run(contents);
  for (const profile::Metric& metric : run.metrics) {
    if (metric.accuracy != profile::Accuracy::exact) continue;
    double sum = metric.self[profile::kRoot];
    for (const auto& [name, self_and_total] : costs(run, metric.name)) sum += self_and_total.first;
    EXPECT_NEAR(sum, metric.total(), 1e-6) << metric.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Samples, AnyProfile,
                         testing::Values("ghc/wordfreq/exact.prof", "ghc/wordfreq/percent.prof",
                                         "ghc/odd/odd.prof", "ghc/wordfreq/json.prof",
                                         "rprof/sim-mem-gc-line.out", "rprof/names.out",
                                         "rprof/rprofmem-threshold.out", "futhark/signal-opencl.json",
                                         "futhark/steps-report-opencl.json"));

TEST(Threads, DoNotChangeTheAnswer) {
  const Scratch scratch;
  const std::string rprof = scratch.path() / "long.out";
  const std::string futhark = scratch.path() / "long.json";
  shell("for i in {1..200}; do cat rprof/append-mixed.out rprof/names.out; done > " + rprof);
  shell("for i in {1..200}; do cat futhark/steps-report-opencl.json; done > " + futhark);
  for (const std::string& input : {rprof, futhark, std::string("ghc/wide/wide-exact.prof.gz")}) {
    EXPECT_EQ(answer("tree --threads 1 " + input), answer("tree --threads 4 " + input)) << input;
  }
}

TEST(Detection, RefusalsNameTheCause) {
  EXPECT_THAT(refusal_of(""), testing::HasSubstr("empty"));
  EXPECT_THAT(refusal_of("Dear diary,\nnothing.\n"),
              testing::AllOf(testing::HasSubstr("unknown format"), testing::HasSubstr("rprof")));
  EXPECT_THAT(warnings_of(load_text("$ cat\nsample.interval=1\n\"f\" \noops\n")),
              testing::StartsWith("input:4:"));
}

}  // namespace
}  // namespace spent::test
