#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

TEST(Folded, RepeatedStacksAddUpAndRecursionCountsOnce) {
  const auto contents = load_text("# interval: 100\na;b;a 2\r\n\na;b\t1.5\n 4\na;b;a 1.\na;bc 1");
  EXPECT_EQ(first_run(contents).metric().total(), 9.5);
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"a", {3, 5.5}}, {"b", {1.5, 4.5}}, {"bc", {1, 1}}}));
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(Folded, TwoCountsAreAComparisonOnlyOnEveryLine) {
  const auto comparison = load_text("a;thread 7 3\na 1 2\n");
  EXPECT_EQ(costs(first_run(comparison)), (Costs{{"a", {2, 5}}, {"thread", {3, 3}}}));
  EXPECT_EQ(first_run(comparison).metric("samples_before").total(), 8);
  EXPECT_EQ(costs(first_run(load_text("a;thread 7 3\na 2\n"))), (Costs{{"a", {2, 5}}, {"thread 7", {3, 3}}}));
}

TEST(Folded, ALineWithoutACountIsNamed) {
  const auto contents = load_text("a;b 1\noops 12V.4\na 2\n");
  EXPECT_EQ(first_run(contents).metric().total(), 3);
  EXPECT_THAT(warnings_of(contents), HasSubstr("2: expected a stack and a count"));
}

TEST(Folded, ABannerEndsAboveTheFirstStack) {
  const auto total = [](const std::string& top) {
    return first_run(load_text(top + "a;b 1\na;c 2\n")).metric().total();
  };
  EXPECT_EQ(total("Last login: Mon Mar  2 2026\n$ cat out\n<module> (a.py) 4\n"), 7);
  EXPECT_EQ(total("a 4\noops\n"), 7);
  EXPECT_THAT(warnings_of(load_text("$ cat out\na;b\na;c 2\na;d 1\n")),
              testing::StartsWith("2: expected a stack"));
}

TEST(Folded, ProseIsNotTakenForStacks) {
  EXPECT_THAT(refusal_of("Dear all,\nwe meet in room 12\nas usual.\n"), HasSubstr("format"));
}

TEST(Folded, ThreadsDoNotChangeTheResult) {
  std::string text;
  for (int line = 0; line < 60000; ++line)
    text += fmt::format("main;f{};g{} {}\n", line % 97, line * 7 % 101, line % 5);
  const auto one = load_text(text, {.threads = 1});
  const auto three = load_text(text, {.threads = 3});
  EXPECT_EQ(first_run(one).metric().total(), 120000);
  EXPECT_EQ(first_run(one).metric().self, first_run(three).metric().self);
  EXPECT_EQ(exported(first_run(one), "speedscope").bytes, exported(first_run(three), "speedscope").bytes);
}

TEST(Folded, IsWrittenMergedAndSorted) {
  EXPECT_EQ(exported(stacks("a;z@f.c:1 1\na.x 2\na;z@f.c:2 3\na 4\nM::f 5\nN::f 6"), "folded").bytes,
            "M.f 5\nN.f 6\na 4\na.x 2\na;z 4\n");
}

TEST(Folded, FractionsAreWrittenInASmallerUnit) {
  const Exported result = exported(first_run(load_text("a;b 0.25\na 3\n")), "folded");
  EXPECT_EQ(result.bytes, "a 300\na;b 25\n");
  EXPECT_THAT(result.warnings.at(0).text, HasSubstr("count/100"));
}

}  // namespace
}  // namespace spent::test
