#include "profile/diff/statistics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

// The expected values are R's, from the call beside each.
namespace spent::profile::diff {
namespace {

Figures runs(const std::vector<double>& before, const std::vector<double>& after) {
  return Figures::of(before, after);
}

TEST(Statistics, TailsAreStudents) {  // 2 * pt(-t, degrees)
  EXPECT_NEAR(two_sided_tail(1, 1), 0.5, 1e-12);
  EXPECT_NEAR(two_sided_tail(2.5, 3.7), 7.18220229118268e-02, 1e-12);
  EXPECT_NEAR(two_sided_tail(-0.1, 50), 9.20744213652970e-01, 1e-12);
  EXPECT_NEAR(two_sided_tail(8, 9), 2.21348168094002e-05, 1e-15);
  EXPECT_NEAR(two_sided_tail(3, 5000), 2.71310902428579e-03, 1e-11);
  EXPECT_EQ(two_sided_tail(0, 4), 1);
  EXPECT_EQ(two_sided_tail(INFINITY, 4), 0);
}

TEST(Statistics, SeveralRunsGetWelchsTest) {  // t.test(new, old)
  const Figures figures = runs({100, 104, 97, 102, 99}, {110, 125, 118, 131});
  EXPECT_NEAR(compare(figures, {}).p_value.value(), 0.0164386252268166, 1e-12);
  EXPECT_NEAR(margin(figures, {}).value(), 13.9105515298726, 1e-8);
}

TEST(Statistics, RunsInTurnGetThePairedTest) {  // t.test(new, old, paired = TRUE)
  const Figures figures = runs({100, 150, 97, 132, 99}, {121, 176, 118, 161, 115});
  const Noise in_turn{.variation = kTimeVariation, .sequence = Sequence::in_turn};
  EXPECT_NEAR(compare(figures, in_turn).p_value.value(), 0.00055190751743811, 1e-12);
  EXPECT_NEAR(margin(figures, in_turn).value(), 6.24545882671678, 1e-8);
  EXPECT_EQ(compare(figures, {.variation = kTimeVariation}).significant, false);
}

TEST(Statistics, ABlockOfRunsIsNoSurerThanOneOfThem) {  // 2 * pt(-10 / sqrt(var(old) + var(new)), 4)
  const Figures figures = runs({96, 100, 104}, {106, 110, 114});
  const Noise blocks{.variation = kTimeVariation, .sequence = Sequence::in_blocks};
  EXPECT_NEAR(compare(figures, blocks).p_value.value(), 0.15183454328291, 1e-12);
  EXPECT_EQ(compare(figures, {.variation = kTimeVariation}).significant, true);
}

TEST(Statistics, SingleRunsAllowForVariation) {  // 2 * pnorm(-300 / sqrt(2 * 0.2^2 * 1000 * 1300 + 2300))
  const Noise noise{.old_sample = 1, .new_sample = 1, .variation = 0.2};
  EXPECT_NEAR(compare(runs({1000}, {1300}), noise).p_value.value(), 0.357498815735252, 1e-12);
  EXPECT_EQ(compare(runs({1000}, {1800}), noise).significant, true);
  EXPECT_EQ(compare(runs({1000, 1001, 999}, {1300}), noise).significant, false);
}

TEST(Statistics, TwoPairsShowWhatOneWould) {
  const Figures tripled = runs({10, 11}, {30, 36});
  EXPECT_EQ(compare(tripled, {.sequence = Sequence::in_turn}).significant, false);
  EXPECT_EQ(compare(tripled, {.variation = 0.2, .sequence = Sequence::in_turn}).significant, true);
  // One wild run is not such a change.
  EXPECT_EQ(compare(runs({10, 11, 10}, {10, 11, 90}), {.variation = 0.2}).significant, false);
}

TEST(Statistics, ListsMoveTogetherIfTheirCorrelationIsSignificant) {    // cor.test(old, new)
  EXPECT_TRUE(move_together(runs({1, 2, 3, 4, 5}, {1, 2, 3, 5, 4})));   // p = 0.037
  EXPECT_FALSE(move_together(runs({1, 2, 3, 4, 5}, {2, 1, 3, 5, 4})));  // p = 0.10
  EXPECT_FALSE(move_together(runs({1, 2, 3, 4, 5}, {5, 4, 3, 2, 1})));
  EXPECT_FALSE(move_together(runs({1, 1, 1}, {2, 2, 2})));
}

TEST(Statistics, PaddingIsAddingZeros) {  // var(c(4, 8, 0, 0))
  const Spread padded = Spread::of(std::vector<double>{4, 8}).padded_to(4);
  EXPECT_DOUBLE_EQ(padded.mean, 3);
  EXPECT_DOUBLE_EQ(padded.variance(), 44.0 / 3);
}

TEST(Statistics, ALoneCountBorrowsTheOtherSidesSpread) {  // t.test(120, old, var.equal = TRUE)
  EXPECT_NEAR(compare(runs({100, 104, 97, 102, 99}, {120}), {}).p_value.value(), 0.00269673306519916, 1e-12);
}

TEST(Statistics, SampleCountsGetTheScoreTest) {
  // prop.test(2100, 4100, correct = FALSE)
  EXPECT_NEAR(compare(runs({2000}, {2100}), {1, 1}).p_value.value(), 0.118349812735629, 1e-12);
  // No sample at 20 ms against ten at 1 ms: prop.test(10, 10, p = 20 / 21, correct = FALSE)
  EXPECT_NEAR(compare(runs({0}, {10}), {20, 1}).p_value.value(), 0.479500122186953, 1e-12);
  // prop.test(c(300, 700), c(1000, 2000), correct = FALSE)
  const Noise shares{.old_sample = 0.1, .new_sample = 0.05, .shares = true};
  EXPECT_NEAR(compare(runs({30}, {35}), shares).p_value.value(), 0.00616989932054415, 1e-12);
}

TEST(Statistics, RunsThatAgreeByLuckStillHaveSamplingNoise) {
  EXPECT_EQ(compare(runs({3, 3}, {4, 4}), {0.5, 0.5}).significant, false);
  EXPECT_EQ(compare(runs({3, 3}, {4, 4}), {.counted = true}).significant, true);
}

TEST(Statistics, UnknownNoiseGivesNoVerdict) {
  EXPECT_EQ(compare(runs({1}, {9}), {}).significant, std::nullopt);
  EXPECT_EQ(margin(runs({1}, {9}), {}), std::nullopt);
}

TEST(Statistics, RoundingIsNoChange) {
  const Noise noise{.counted = true, .rounding = 10};
  EXPECT_EQ(compare(runs({100}, {110}), noise).significant, false);
  EXPECT_EQ(compare(runs({100}, {111}), noise).significant, true);
}

TEST(Statistics, ManyTestsAreAllowedFor) {  // p.adjust(p, "BH") < 0.05
  const double cutoff = cutoff_among({0.045, 0.022, 0.9, 0.028, 0.001});
  EXPECT_GT(cutoff, 0.028);
  EXPECT_LT(cutoff, 0.045);
}

RC_GTEST_PROP(Statistics, SignificantMeansBeyondTheMarginWhicheverSideIsOld, ()) {
  const auto values = rc::gen::nonEmpty(
      rc::gen::container<std::vector<double>>(rc::gen::cast<double>(rc::gen::inRange(0, 500))));
  const std::vector<double> one = *values;
  const std::vector<double> other = *rc::gen::oneOf(
      values,
      rc::gen::container<std::vector<double>>(one.size(), rc::gen::cast<double>(rc::gen::inRange(0, 900))));
  Noise noise{.old_sample = 1,
              .new_sample = 2,
              .variation = *rc::gen::element(0.0, 0.2),
              .sequence = *rc::gen::element(Sequence::unknown, Sequence::in_turn, Sequence::in_blocks)};
  const Change change = compare(runs(one, other), noise);
  RC_ASSERT(change.significant.value() ==
            (std::abs(change.difference()) > margin(runs(one, other), noise).value()));
  std::swap(noise.old_sample, noise.new_sample);
  RC_ASSERT(std::abs(change.p_value.value() - compare(runs(other, one), noise).p_value.value()) < 1e-9);
}

}  // namespace
}  // namespace spent::profile::diff
