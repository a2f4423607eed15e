#include "helpers.h"

namespace spent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kHeapHeader =
    "JOB \"a \"\"b\"\"\"\nDATE \"today\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n";

TEST(HeapProfile, PeaksAreThoseThatGhcEventsFindsInTheSameRun) {
  const auto contents = load_file("ghc_runtime/hc.hp");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric("heap_peak").total(), 44019880);
  EXPECT_EQ(costs(profile)["(299)readings/main/Main.CAF"].first, 33595920);
  EXPECT_EQ(profile.censuses.times.size(), 29);
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(HeapProfile, ThePeakIsTheLargestCensusAndNotTheSumOfPeaks) {
  const auto contents =
      load_text(kHeapHeader +
                "BEGIN_SAMPLE 0,5\nMap Int 64\t10\nMARK\t1\nMap Int 64\t20\nEND_SAMPLE 0,5\n"
                "MARK 0.75\nBEGIN_SAMPLE 1.0\nMARK\t25\nEND_SAMPLE 1.0\n");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric().total(), 31);
  EXPECT_EQ(costs(profile), (Costs{{"Map Int 64", {30, 30}}, {"MARK", {25, 25}}}));
  EXPECT_THAT(profile.censuses.times, ElementsAre(5e5, 1e6));
  EXPECT_EQ(profile.timeline.markers.at(0).time, 7.5e5);
  EXPECT_EQ(member(profile.info, "command"), Value("a \"b\""));
}

TEST(HeapProfile, APartialCensusIsDropped) {
  const auto contents = load_text(kHeapHeader + "BEGIN_SAMPLE 1\na\t10\nEND_SAMPLE 1\nBEGIN_SAMPLE 2\na\t99");
  EXPECT_EQ(first_run(contents).metric().total(), 10);
  EXPECT_THAT(warnings_of(contents), HasSubstr("truncated"));
}

TEST(HeapProfile, ABadLineIsNamed) {
  EXPECT_THAT(warnings_of(load_text(kHeapHeader + "BEGIN_SAMPLE 1\na\t10\nb\tmany\nEND_SAMPLE 1\n")),
              HasSubstr("7: expected a band"));
}

TEST(HeapProfile, ARunWithoutACensusSaysHowToGetOne) {
  const auto contents = load_text(kHeapHeader + "BEGIN_SAMPLE 0\nEND_SAMPLE 0\n");
  EXPECT_EQ(first_run(contents).metric().total(), 0);
  EXPECT_THAT(warnings_of(contents), HasSubstr("-i0.01"));
}

}  // namespace
}  // namespace spent::test
