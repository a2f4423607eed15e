#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

TEST(Svg, WidthsFollowCostAndTitlesGiveTheFigures) {
  const std::string svg = exported(stacks("main;small 1\nmain;large@a.c:3 2\nmain 1"), "svg").bytes;
  EXPECT_THAT(svg, HasSubstr("<title>large\ntotal 2 samples (50.0%)\nself 2 samples (50.0%)"));
  // The graph is 1168 wide from x = 16, and a box leaves a gap of 1.
  EXPECT_THAT(svg, HasSubstr(R"(x="16.00" y="106" width="583.00")"));
  EXPECT_THAT(svg, HasSubstr(R"(x="600.00" y="106" width="291.00")"));
}

TEST(Svg, ATinyTotalStillFillsTheWidth) {
  const auto contents = load_file("fuzz/accelerate-exec/tiny-cost");
  EXPECT_THAT(exported(first_run(contents), "svg").bytes, HasSubstr(R"(x="16.00" y="87" width="1167.00")"));
}

TEST(Svg, NamesStayText) {
  const std::string svg = exported(first_run(load_text("main;</title><script>&\x01 1\n")), "svg").bytes;
  EXPECT_THAT(svg, HasSubstr("&lt;/title&gt;&lt;script&gt;&amp;\\x01"));
  EXPECT_THAT(svg, HasSubstr("a &lt;title&gt;"));
  EXPECT_THAT(svg, testing::Not(HasSubstr("<script")));
}

TEST(Svg, SaysWhenItIsAnEstimate) {
  EXPECT_THAT(exported(first_run(load_file("interchange/shapes.callgrind")), "svg").bytes,
              HasSubstr("an estimate"));
}

TEST(Svg, TooManyBoxesEndWithAWholeRowAndANote) {
  std::string callees;
  for (int depth = 0; depth < 45; ++depth) callees += ";f";
  std::string text;
  for (int stack = 0; stack < 4900; ++stack) text += "s" + std::to_string(stack) + callees + " 1\n";
  const std::string svg = exported(first_run(load_text(text)), "svg").bytes;
  // The 41st row of 4,900 passes the limit of 200,000.
  EXPECT_THAT(svg.substr(0, 2000), HasSubstr("only the outer 41 frames are drawn"));
  EXPECT_THAT(svg.substr(svg.size() - 200), HasSubstr(R"(x="1183.76" y="847")"));
}

TEST(Svg, PeaksThatExceedTheTotalAreNarrowedToFit) {
  const auto contents =
      load_text("JOB \"a\"\nBEGIN_SAMPLE 1\na\t10\nEND_SAMPLE 1\nBEGIN_SAMPLE 2\nb\t10\nEND_SAMPLE 2\n");
  EXPECT_THAT(exported(first_run(contents), "svg").bytes, HasSubstr(R"(x="600.00" y="87" width="583.00")"));
}

}  // namespace
}  // namespace spent::test
