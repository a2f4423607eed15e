#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

TEST(Pstats, FiguresAreThoseOfPythonsOwnReader) {
  const auto contents = load_file("timelines/calls-3.14.pstats");
  const auto& profile = first_run(contents);
  EXPECT_NEAR(profile.metric().total(), 41007.317, 1e-3);
  EXPECT_EQ(profile.metric("calls").total(), 54603);
  EXPECT_EQ(costs(profile, "calls")["fib"].first, 21891);
  // These two call each other.
  EXPECT_NEAR(costs(profile)["is_even"].second, 6255.723, 1e-3);
  EXPECT_NEAR(costs(profile)["is_odd"].second, 6183.608, 1e-3);
}

std::string marshalled(char number) { return "i"s + number + "\0\0\0"s; }
std::string function_key(char name) { return ")\3z\4a.py"s + marshalled(1) + "z\1" + name; }

TEST(Pstats, TheOlderModuleGivesCallersABareCount) {
  const auto figures = [](char calls, char own, char total) {
    return ")\5" + marshalled(calls) + marshalled(calls) + marshalled(own) + marshalled(total);
  };
  const auto contents = load_text("{" + function_key('f') + figures(1, 1, 3) + "{0" + function_key('g') +
                                  figures(4, 2, 2) + "{" + function_key('f') + marshalled(4) + "00");
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", cost(1e6, 3e6)}, {"g", cost(2e6, 2e6)}}));
  EXPECT_EQ(first_run(contents).metric("calls").total(), 5);
}

TEST(Pstats, RefusesEveryCutAndOtherValues) {
  const std::string whole = read_file("timelines/calls-3.14.pstats");
  for (std::size_t size = 3; size < whole.size(); size += 7)
    EXPECT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("truncated")) << size;
  EXPECT_THAT(refusal_of(whole + whole), HasSubstr("a file of its own"));
  EXPECT_THAT(refusal_of("{)\3c"), HasSubstr("use python -m cProfile"));
  EXPECT_THAT(refusal_of("\xfb)\3r\0\0\0\0"s), HasSubstr("has not been read"));
  EXPECT_THAT(refusal_of("{" + function_key('f') + marshalled(1) + "0"), HasSubstr("not in the shape"));
}

}  // namespace
}  // namespace spent::test
