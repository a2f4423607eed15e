#include <rapidcheck.h>

#include "base/units.h"
#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

const std::vector<std::string> kAwkwardNames = {"main",      "foldl'", "go'2",        "#hash", "(7) x",
                                                "<a>&\"b\"", "größe",  "f(int, int)", "a b",   "???x"};

/// Two metrics, three files, and some cost outside any function. Without `cycles` a function calls only
/// itself and those later in the list.
profile::Profile random_profile(bool cycles) {
  profile::Profile profile;
  profile.add_metric("time", unit::kMicroseconds, profile::Role::time);
  profile.add_metric("alloc_space", unit::kBytes, profile::Role::allocation);
  const auto below = [](std::size_t limit) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
  };
  const auto file = [&](std::size_t number) {
    return profile.symbols.add_file(fmt::format("src/{}.c", number % 3));
  };
  for (std::size_t samples = 1 + below(30); samples > 0; --samples) {
    std::vector<std::size_t> stack(below(7) + (samples == 1 ? 1 : 0));
    for (std::size_t& name : stack) name = below(kAwkwardNames.size());
    if (!cycles) std::sort(stack.begin(), stack.end());
    profile::NodeId node = profile::kRoot;
    for (const std::size_t name : stack) {
      const auto function =
          profile.symbols.add_function({kAwkwardNames[name], name % 2 ? "M" : "", file(name), 1});
      const auto line =
          profile.symbols.add_line(file(name + below(5) / 4), static_cast<std::uint32_t>(below(4)));
      node = profile.tree.child(node, profile.symbols.add_frame({function, line}));
    }
    profile.add_sample(node, {static_cast<double>(1 + below(1000)), static_cast<double>(below(3) << 33)});
  }
  profile.finish();
  return profile;
}

formats::Contents round_trip(const profile::Profile& profile, std::string_view format,
                             std::string_view metric = {}) {
  formats::Contents contents = load_text(exported(profile, format, metric).bytes);
  RC_ASSERT(contents.format == format);
  RC_ASSERT(warnings_of(contents).empty());
  return contents;
}

Costs only_self(Costs costs) {
  std::erase_if(costs, [](const auto& entry) { return entry.second.first == 0; });
  for (auto& [name, figures] : costs) figures.second = 0;
  return costs;
}

void expect_the_same_tables_without_stacks(const std::string& bytes) {
  using enum profile::Grouping;
  const formats::Contents whole = load_text(bytes);
  for (const profile::Grouping grouping : {function, line, file, module}) {
    const formats::Contents table = load_text(bytes, {.needs = {.only_table = grouping}});
    for (const profile::Metric& metric : first_run(whole).metrics) {
      EXPECT_EQ(costs(first_run(table), metric.name, grouping),
                costs(first_run(whole), metric.name, grouping));
      EXPECT_EQ(first_run(table).metric(metric.name).total(), metric.total());
    }
  }
}

TEST(OnlyTable, IsTheTableOfTheWholeProfile) {
  for (const char* name : {"go-cpu.pb.gz", "go-heap.pb.gz", "shapes-plain.callgrind"})
    expect_the_same_tables_without_stacks(read_file(std::string("interchange/") + name));
  EXPECT_TRUE(rc::check([] {
    const profile::Profile profile = random_profile(true);
    for (const char* format : {"pprof", "callgrind"})
      expect_the_same_tables_without_stacks(exported(profile, format).bytes);
    RC_ASSERT(!testing::Test::HasFailure());
  }));
}

TEST(RoundTrip, EveryFormatKeepsEachFunctionsSelfAndTotal) {
  for (const std::string_view format : {"pprof", "speedscope", "folded", "callgrind"}) {
    EXPECT_TRUE(rc::check(std::string(format), [&] {
      const profile::Profile profile = random_profile(format != "callgrind");
      const formats::Contents again = round_trip(profile, format);
      RC_ASSERT(costs(first_run(again)) == costs(profile));
      RC_ASSERT(first_run(again).metric().total() == profile.metric().total());
    }));
  }
}

TEST(RoundTrip, PprofKeepsAllMetricsLinesFilesAndModules) {
  EXPECT_TRUE(rc::check([] {
    using enum profile::Grouping;
    const profile::Profile profile = random_profile(true);
    const formats::Contents again = round_trip(profile, "pprof", "alloc_space");
    RC_ASSERT(first_run(again).metric().name == "alloc_space");
    for (const char* metric : {"time", "alloc_space"}) {
      for (const auto grouping : {function, line, module}) {
        RC_ASSERT(costs(first_run(again), metric, grouping) == costs(profile, metric, grouping));
      }
    }
  }));
}

TEST(RoundTrip, CallgrindKeepsSelfCostsEvenInCyclesAndNeverUnderstatesATotal) {
  EXPECT_TRUE(rc::check([] {
    const profile::Profile profile = random_profile(true);
    const formats::Contents again = round_trip(profile, "callgrind");
    for (const char* metric : {"time", "alloc_space"}) {
      Costs after = costs(first_run(again), metric);
      RC_ASSERT(only_self(after) == only_self(costs(profile, metric)));
      RC_ASSERT(only_self(line_costs(first_run(again), metric)) == only_self(line_costs(profile, metric)));
      for (const auto& [name, before] : costs(profile, metric))
        RC_ASSERT(after[name].second >= before.second);
    }
  }));
}

TEST(RoundTrip, FractionsOfASecondBecomeASmallerUnit) {
  const auto contents = load_file("interchange/pyspy.speedscope.json");
  const auto again = load_text(exported(first_run(contents), "pprof").bytes);
  EXPECT_EQ(first_run(again).metric().unit, "milliseconds");
  EXPECT_EQ(first_run(again).metric().total(), 1890 + 1800);
}

TEST(RoundTrip, NamesCannotBreakAFoldedLine) {
  const auto contents =
      load_text(R"({"shared": {"frames": [{"name": "a;b\nc"}, {"name": "thread 7"}, {"name": "a:b c"}]},
      "profiles": [{"samples": [[0, 1], [2]], "weights": [3, 4]}]})");
  EXPECT_EQ(exported(first_run(contents), "folded").bytes, "a:b c #1;thread_7 3\na:b c #3 4\n");
}

TEST(RoundTrip, StacksOfAHundredThousandFramesSurvive) {
  std::string text = "main";
  for (int depth = 0; depth < 100000; ++depth) text += ";f";
  const auto contents = load_text(text + " 3\n");
  for (const char* format : {"pprof", "speedscope", "folded", "callgrind"}) {
    EXPECT_EQ(costs(first_run(load_text(exported(first_run(contents), format).bytes))),
              (Costs{{"main", {0, 3}}, {"f", {3, 3}}}))
        << format;
  }
  EXPECT_THAT(exported(first_run(contents), "svg").bytes, HasSubstr("only the outer 1,000 frames"));
}

TEST(Damage, AnyPrefixOrChangedByteGivesAResultOrAnError) {
  for (const char* file : {"ghc_runtime/hc.hp", "ghc_runtime/hc.eventlog",
                           "interchange/shapes-plain.callgrind", "interchange/shapes-srcline.perf.txt",
                           "interchange/orders.cpuprofile", "interchange/pyspy.speedscope.json"}) {
    const std::string bytes = read_file(file);
    for (std::size_t at = 1; at < bytes.size(); at += bytes.size() / 23) {
      for (const std::string& damaged : {bytes.substr(0, at), std::string(bytes).replace(at, 1, "9")}) {
        try {
          EXPECT_GE(first_run(load_text(damaged)).metric().total(), 0) << file << " at " << at;
        } catch (const Error& error) {
          EXPECT_THAT(error.what(), HasSubstr("input")) << file << " at " << at;
        }
      }
    }
  }
}

}  // namespace
}  // namespace spent::test
