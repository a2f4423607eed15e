#include "profile/diff/statistics.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

// The expected values are R's, from the call beside each.
namespace spent::profile::diff {
namespace {

Spread spread(const std::vector<double>& values) { return Spread::of(values); }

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
  const Spread before = spread({100, 104, 97, 102, 99});
  const Spread after = spread({110, 125, 118, 131});
  EXPECT_NEAR(compare(before, after, {}).p_value.value(), 0.0164386252268166, 1e-12);
  EXPECT_NEAR(margin(before, after, {}).value(), 13.9105515298726, 1e-8);
}

TEST(Statistics, ALoneRunBorrowsTheOtherSidesSpread) {  // t.test(120, old, var.equal = TRUE)
  EXPECT_NEAR(compare(spread({100, 104, 97, 102, 99}), spread({120}), {}).p_value.value(),
              0.00269673306519916, 1e-12);
}

TEST(Statistics, SampleCountsGetTheScoreTest) {
  // prop.test(2100, 4100, correct = FALSE)
  EXPECT_NEAR(compare(spread({2000}), spread({2100}), {1, 1}).p_value.value(), 0.118349812735629, 1e-12);
  // No sample at 20 ms against ten at 1 ms: prop.test(10, 10, p = 20 / 21, correct = FALSE)
  EXPECT_NEAR(compare(spread({0}), spread({10}), {20, 1}).p_value.value(), 0.479500122186953, 1e-12);
  // prop.test(c(300, 700), c(1000, 2000), correct = FALSE)
  const Noise shares{.old_sample = 0.1, .new_sample = 0.05, .shares = true};
  EXPECT_NEAR(compare(spread({30}), spread({35}), shares).p_value.value(), 0.00616989932054415, 1e-12);
}

TEST(Statistics, RunsThatAgreeByLuckStillHaveSamplingNoise) {
  EXPECT_EQ(compare(spread({3, 3}), spread({4, 4}), {0.5, 0.5}).significant, false);
  EXPECT_EQ(compare(spread({3, 3}), spread({4, 4}), {.counted = true}).significant, true);
}

TEST(Statistics, UnknownNoiseGivesNoVerdict) {
  EXPECT_EQ(compare(spread({1}), spread({9}), {}).significant, std::nullopt);
  EXPECT_EQ(margin(spread({1}), spread({9}), {}), std::nullopt);
}

TEST(Statistics, RoundingIsNoChange) {
  const Noise noise{.counted = true, .rounding = 10};
  EXPECT_EQ(compare(spread({100}), spread({110}), noise).significant, false);
  EXPECT_EQ(compare(spread({100}), spread({111}), noise).significant, true);
}

TEST(Statistics, ManyTestsAreAllowedFor) {  // p.adjust(p, "BH") < 0.05
  std::vector<Change> changes{{.p_value = 0.045}, {.p_value = 0.022}, {.p_value = 0.9}, {},
                              {.p_value = 0.028}, {.p_value = 0.001}};
  std::vector<Change*> all(changes.size());
  std::ranges::transform(changes, all.begin(), [](Change& change) { return &change; });
  allow_for_multiple_tests(all);
  std::vector<std::optional<bool>> marks(changes.size());
  std::ranges::transform(changes, marks.begin(), &Change::significant);
  EXPECT_THAT(marks, testing::ElementsAre(false, true, false, std::nullopt, true, true));
}

RC_GTEST_PROP(Statistics, SignificantMeansBeyondTheMarginWhicheverSideIsOld, ()) {
  const auto runs = rc::gen::nonEmpty(
      rc::gen::container<std::vector<double>>(rc::gen::cast<double>(rc::gen::inRange(0, 500))));
  const Spread one = spread(*runs);
  const Spread other = spread(*runs);
  const Change change = compare(one, other, {1, 2});
  RC_ASSERT(change.significant.value() ==
            (std::abs(change.difference()) > margin(one, other, {1, 2}).value()));
  RC_ASSERT(std::abs(change.p_value.value() - compare(other, one, {2, 1}).p_value.value()) < 1e-9);
}

}  // namespace
}  // namespace spent::profile::diff
