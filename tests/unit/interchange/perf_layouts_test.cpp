#include <fmt/core.h>
#include <gtest/gtest.h>

#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

/// What perf script -F was given, besides ip and sym, and whether the recording has stacks.
struct PerfFields {
  bool stacks, comm, pid, tid, cpu, misc, time, period, event, dso, srcline;
};

/// One record, with perf 6.1's padding. `add` is a hexadecimal number too.
std::string perf_record(const PerfFields& fields, int number, const std::string& leaf) {
  std::string text;
  if (fields.comm) text += fields.stacks ? "my mill " : fmt::format("{:>16} ", "my mill");
  if (fields.tid) text += fields.pid ? "  710/711   " : "  711 ";
  if (fields.cpu) text += "[001] ";
  if (fields.tid && fields.misc) text += "U     ";
  if (fields.time) text += fmt::format("{:5}.{:06}: ", 351, 1000 * number);
  if (fields.period) text += fmt::format("{:10} ", 250000);
  if (fields.event) text += "cpu-clock:u: ";
  const auto frame = [&](std::uint64_t address, const std::string& symbol) {
    return fmt::format("{:16x} {}{}\n{}", address, symbol, fields.dso ? " (/opt/mill)" : "",
                       fields.srcline ? "  mill.c:7\n" : "");
  };
  if (!fields.stacks) return text + " " + frame(0x401164, leaf);
  return text + "\n\t" + frame(0x1164, leaf) + "\t" + frame(0x11e0, "main") + "\n";
}

std::string perf_text(const PerfFields& fields) {
  return perf_record(fields, 0, "add") + perf_record(fields, 1, "sift") + perf_record(fields, 2, "add");
}

TEST(PerfLayouts, EveryChoiceOfFieldsGivesTheSameSamples) {
  for (unsigned choice = 0; choice < 1U << 11; ++choice) {
    const auto has = [&](int bit) { return (choice >> bit & 1) != 0; };
    const PerfFields fields{has(0), has(1), has(2), has(3), has(4), has(5),
                            has(6), has(7), has(8), has(9), has(10)};
    if (!fields.tid && (fields.pid || fields.misc)) continue;
    const std::string text = perf_text(fields);
    SCOPED_TRACE(text);
    const auto contents = load_text(text);
    const auto& profile = first_run(contents);
    Costs expected{{"add", {2, 2}}, {"sift", {1, 1}}};
    if (fields.stacks) expected["main"] = {0, 3};
    ASSERT_EQ(costs(profile, "samples"), expected);
    ASSERT_EQ(profile.name, fields.comm ? "my mill" : "");
    ASSERT_EQ(profile.metric().total(), !fields.period ? 3 : fields.event ? 750 : 750000);
    ASSERT_EQ(profile.tracks.at(0).thread.value_or(0), fields.tid ? 711 : 0);
    ASSERT_EQ(profile.symbols.ranges().size(), fields.srcline ? 1 : 0);
    ASSERT_EQ(warnings_of(contents), "");
  }
}

TEST(PerfLayouts, ACutGivesWholeStacksAndAWarning) {
  for (const bool details : {false, true}) {
    const PerfFields fields{true, true, false, true, false, false, true, true, true, details, details};
    const std::string start = perf_text(fields);
    const std::string last = perf_record(fields, 3, "add");
    // Its last two bytes are line ends, without which it is whole.
    for (std::size_t kept = 1; kept < last.size(); ++kept) {
      SCOPED_TRACE(last.substr(0, kept));
      const auto contents = load_text(start + last.substr(0, kept));
      const double samples = first_run(contents).metric("samples").total();
      ASSERT_EQ(costs(first_run(contents), "samples")["main"].second, samples);
      ASSERT_EQ(warnings_of(contents).empty(), samples == 4);
      ASSERT_TRUE(kept < last.size() - 2 || samples == 4) << samples;
    }
  }
}

TEST(PerfLayouts, AStackThatRunsIntoAnotherFileIsDropped) {
  const std::string text = perf_text({true, true, false, true, false, false, true, true, true, true, false});
  const auto inside_a_line = load_text(text.substr(0, text.rfind("add") + 2) + text);
  EXPECT_EQ(costs(first_run(inside_a_line), "samples"),
            (Costs{{"add", {2, 2}}, {"sift", {2, 2}}, {"main", {0, 4}}}));
  EXPECT_THAT(warnings_of(inside_a_line), HasSubstr("runs into another record"));

  const auto between_lines = load_text(text.substr(0, text.rfind('\t')) + text);
  EXPECT_EQ(costs(first_run(between_lines), "samples")["main"], cost(0, 5));
  EXPECT_THAT(warnings_of(between_lines), HasSubstr("truncated before its callers"));
}

TEST(PerfLayouts, DetailsAroundAFrameAreNotPartOfIt) {
  const std::string start = "            mill 20556   503.623384:    5025125 cpu-clock:ppp: ";
  const std::string frame = "     55e995fae173 add+0x1a (/opt/mill)";
  const auto contents = load_text(start + frame + " ilen: 5 insn: f2 0f 10 4d f0\n" + start + frame +
                                  " ABI:2    AX:0x5f081    BX:0x7fff00aecd98 \n" + start +
                                  "               0" + frame + "\n|6        sink = mix(sink);\n");
  EXPECT_EQ(costs(first_run(contents), "samples"), (Costs{{"add", {3, 3}}}));
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(PerfLayouts, SideBandLinesAreNotSamples) {
  const auto contents = load_file("interchange/mill-tasks.perf.txt");
  EXPECT_EQ(first_run(contents).metric_names(), "samples, time");
  EXPECT_EQ(costs(first_run(contents), "samples")["grind"], cost(16, 16));
  EXPECT_EQ(warnings_of(contents), "");
  EXPECT_THAT(
      warnings_of(load_text("a 1 1.5: cycles:\n\t10 main (/a)\n\na 1 1.6: PERF_RECORD_LOST lost 12\n")),
      HasSubstr("4: perf lost samples"));
}

TEST(PerfLayouts, OneEventOnTwoKindsOfCoreIsOneMetric) {
  for (const char* form : {"cycles/P", "cycles:P/"}) {
    const auto contents = load_text(
        fmt::format("a 1 1.5: 3 cpu_atom/{0}:\n\t10 f (/a)\n\na 1 1.6: 40 cpu_core/{0}:\n\t20 g (/a)\n\n"
                    "a 1 1.7: 9 cpu_core/instructions/P:\n\t20 g (/a)\n\n",
                    form));
    EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", {3, 3}}, {"g", {40, 40}}}));
    EXPECT_EQ(first_run(contents).metric("instructions:P_period").total(), 9);
  }
}

TEST(PerfLayouts, StacksWithoutCallersGetAWarning) {
  const auto warnings = [](const std::string& callers) {
    std::string text;
    for (int record = 0; record < 10; ++record)
      text += "a 1 1.5: cycles:\n\t10 exp (/libm.so)\n" + callers + "\n";
    return warnings_of(load_text(text));
  };
  const std::string junk = "\t3fe91b752265b1f5 [unknown] ([unknown])\n";
  EXPECT_THAT(warnings(""), HasSubstr("100% of the stacks lack their callers"));
  EXPECT_THAT(warnings("\t20 row (/a)\n" + junk), HasSubstr("--call-graph dwarf"));
  EXPECT_EQ(warnings("\t20 main (/a)\n" + junk), "");
  EXPECT_EQ(warnings("\t20 [unknown] (/a)\n\t30 [unknown] (/a)\n\t40 [unknown] (/libc.so)\n"), "");
}

TEST(PerfLayouts, RecordsWithoutFramesSayWhichFieldsAreNeeded) {
  EXPECT_THAT(warnings_of(load_text("    mill 1 1.5: cycles: \n    mill 1 1.6: cycles: \n")),
              HasSubstr("ip and sym"));
}

TEST(PerfLayouts, ChunksAndThreadsDoNotChangeTheResult) {
  const PerfFields fields{true, true, false, true, false, false, true, true, true, true, true};
  std::string text;
  for (int number = 0; number < 6000; ++number)
    text += perf_record(fields, number % 1000, fmt::format("f{}", number % 3));
  for (const unsigned threads : {1U, 3U}) {
    const auto contents = load_text(text + "oops\n", {.threads = threads});
    EXPECT_EQ(costs(first_run(contents), "samples"),
              (Costs{{"f0", {2000, 2000}}, {"f1", {2000, 2000}}, {"f2", {2000, 2000}}, {"main", {0, 6000}}}));
    EXPECT_THAT(warnings_of(contents), testing::StartsWith("36001: expected a record"));
  }
}

}  // namespace
}  // namespace spent::test
