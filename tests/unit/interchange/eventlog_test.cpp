#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

std::string big_endian(std::uint64_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

/// Builds an eventlog in which every type has a variable size.
class Log {
 public:
  Log& add(int type, std::uint64_t time, const std::string& payload) {
    types_[type] = "etb\0"s + big_endian(type, 2) + "\xff\xff" + std::string(8, '\0') + "ete\0"s;
    events_ += big_endian(type, 2) + big_endian(time, 8) + big_endian(payload.size(), 2) + payload;
    return *this;
  }
  Log& centre(int id, const std::string& label) {
    return add(161, 0, big_endian(id, 4) + label + "\0M\0M.hs:7:1-9\0\0"s);
  }
  Log& tick(std::uint64_t time, int capability, int centre) {
    return add(167, time, big_endian(capability, 4) + big_endian(0, 8) + "\1" + big_endian(centre, 4));
  }
  Log& census(std::uint64_t time) { return add(162, time, big_endian(0, 8)); }
  Log& band(const std::string& name, int bytes) {
    return add(164, 0, "\0"s + big_endian(bytes, 8) + name + '\0');
  }

  std::string cut() const {
    std::string text = "hdrbhetb";
    for (const auto& [type, declaration] : types_) text += declaration;
    return text + "hetehdredatb" + events_;
  }
  std::string whole() const { return cut() + "\xff\xff"; }

 private:
  std::map<int, std::string> types_;
  std::string events_;
};

TEST(Eventlog, TicksAreThoseThatGhcEventsShows) {
  const auto contents = load_file("ghc_runtime/wordfreq.eventlog");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric("ticks").total(), 948);
  EXPECT_EQ(profile.metric().total(), 948000);
  EXPECT_EQ(costs(profile, "ticks")["main"], cost(42, 829));
  EXPECT_EQ(line_costs(profile, "ticks")["Text/Count.hs:6"], cost(413, 413));
}

TEST(PlainEventlog, SpansAreThoseOfGhcEventsAndFiguresThoseOfTheRuntime) {
  const auto contents = load_file("timelines/workers.eventlog");
  const auto& profile = first_run(contents);
  EXPECT_NEAR(profile.metric().total(), 383423.506, 1e-6);
  EXPECT_NEAR(costs(profile)["GC"].first, 317180.756, 1e-6);
  EXPECT_NEAR(costs(profile)["größe 2"].first, 18163.462, 1e-6);
  EXPECT_NEAR(costs(profile, "time", profile::Grouping::track)["capability 0"].first, 185695.701, 1e-6);
  EXPECT_EQ(member(profile.info, "allocated_bytes"), Value(103383944));
  EXPECT_EQ(member(profile.info, "copied_bytes"), Value(57384608));
  EXPECT_EQ(member(profile.info, "collections"), Value(75));
  EXPECT_EQ(member(profile.info, "major_collections"), Value(8));
}

TEST(PlainEventlog, FindsLostSparksAndUnevenCollection) {
  // +RTS -s: "work balance: 18.11%" and "SPARKS: 986 (6 converted, 0 overflowed, 0 dud, 765 GC'd, 215
  // fizzled)".
  const auto contents = load_file("timelines/sparks.eventlog");
  const std::vector<Finding>& found = first_run(contents).findings_of_reader;
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(found[0].text, HasSubstr("shares only 18% of its copying"));
  EXPECT_THAT(found[1].text, testing::AllOf(HasSubstr("Only 6 of 986 sparks"), HasSubstr("215 fizzled"),
                                            HasSubstr("765 were collected")));
}

TEST(PlainEventlog, TheLastLabelNamesAThreadAndACutEndsItsSpan) {
  const auto block = [](int capability) { return std::string(12, '\0') + big_endian(capability, 2); };
  const std::string thread = big_endian(7, 4);
  Log log;
  log.add(18, 0, block(1)).add(44, 9000, thread + "late").add(9, 1000, "").add(10, 3000, "");
  log.add(18, 0, block(0)).add(44, 500, thread + "early").add(1, 2000, thread).add(58, 6000, "mark");
  const auto contents = load_text(log.cut());
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"GC", cost(2, 2)}, {"late", cost(4, 4)}}));
  EXPECT_THAT(warnings_of(contents), HasSubstr("truncated"));
}

TEST(Eventlog, SaysWhenGhcCutDeepStacks) {
  const auto read = [](int depth) {
    std::string sample = big_endian(0, 4) + big_endian(0, 8) + big_endian(depth, 1);
    for (int frame = 0; frame < depth; ++frame) sample += big_endian(1, 4);
    return load_text(Log().centre(1, "f").tick(1, 0, 1).add(167, 2, sample).whole());
  };
  EXPECT_TRUE(read(254).warnings.empty());
  EXPECT_THAT(read(255).warnings.at(0).text, HasSubstr("at 255 frames, in 1 sample,"));
}

TEST(Eventlog, BandsAreWholeStacksAndKnowTheirSource) {
  const auto contents = load_file("ghc_runtime/hc.eventlog");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric().total(), 44019880);
  EXPECT_EQ(costs(profile)["readings/main/Main.CAF"].first, 33595920);
  EXPECT_EQ(line_costs(profile)["Leak.hs:9"].first, 33595920);
  ASSERT_EQ(profile.timeline.markers.size(), 2);
  EXPECT_EQ(profile.timeline.markers[1].text, "tally");
}

TEST(Eventlog, BiographiesUseTheTimeOfTheCensusAndNotThatOfTheExit) {
  const auto contents = load_file("ghc_runtime/hb.eventlog");
  const auto& times = first_run(contents).censuses.times;
  EXPECT_EQ(first_run(contents).metric().total(), 43257080);
  EXPECT_GT(times.back(), 5 * times.front());
}

TEST(Eventlog, SamplesComeInTimeOrderAndCentresMayFollowThem) {
  const auto contents = load_text(
      Log().tick(3000, 0, 1).tick(1000, 1, 2).tick(2000, 1, 2).centre(2, "b").centre(1, "a").whole());
  const auto& profile = first_run(contents);
  EXPECT_EQ(costs(profile), (Costs{{"MAIN", {0, 3}}, {"a", {1, 1}}, {"b", {2, 2}}}));
  EXPECT_EQ(profile.timeline.starts[0], 1);
  EXPECT_EQ(profile.tracks[profile.timeline.track(0)].thread, 1);
  EXPECT_EQ(profile.tracks[profile.timeline.track(2)].name, "capability 0");
}

TEST(Eventlog, OneFileHoldsTimeAndHeap) {
  const auto contents = load_text(Log()
                                      .add(168, 0, big_endian(2000000, 8))
                                      .centre(1, "a")
                                      .tick(1, 0, 1)
                                      .census(5)
                                      .band("THUNK", 64)
                                      .whole());
  EXPECT_EQ(first_run(contents).metric().total(), 2000);
  EXPECT_EQ(costs(first_run(contents), "heap_peak"), (Costs{{"THUNK", {64, 64}}}));
}

TEST(Eventlog, InfoTablesNameTheirBands) {
  const std::string table =
      big_endian(0x4a1b20, 8) + "sat_s1_info\0"s + "15\0Int\0mean\0Stats\0Stats.hs:12:5-20\0"s;
  const auto contents =
      load_text(Log().census(1).band("0x4a1b20", 48).band("0x99", 8).add(169, 0, table).whole());
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"sat_s1_info :: Int in mean", {48, 48}}, {"0x99", {8, 8}}}));
  EXPECT_EQ(line_costs(first_run(contents))["Stats.hs:12"].first, 48);
}

TEST(Eventlog, AnOpenCensusCountsOnlyInAWholeFile) {
  const Log log = Log().census(1).band("a", 10).census(2).band("a", 30);
  EXPECT_EQ(first_run(load_text(log.whole())).metric().total(), 30);
  const auto cut = load_text(log.cut());
  EXPECT_EQ(first_run(cut).metric().total(), 10);
  EXPECT_THAT(warnings_of(cut), HasSubstr("truncated"));
}

TEST(Eventlog, WithoutSamplesItIsRefused) {
  EXPECT_THAT(refusal_of(Log().centre(1, "a").whole()), HasSubstr("time or heap samples"));
  EXPECT_THAT(refusal_of(Log().cut()), testing::AllOf(HasSubstr("truncated"), HasSubstr("samples")));
}

TEST(Eventlog, TheEnvironmentReachesNoOutput) {
  const Scratch scratch;
  const std::string file = scratch.write("a.eventlog", Log()
                                                           .add(30, 0, big_endian(0, 4) + "prog\0shown\0"s)
                                                           .add(31, 0, big_endian(0, 4) + "TOKEN=hunter2\0"s)
                                                           .centre(1, "a")
                                                           .tick(1, 0, 1)
                                                           .whole());
  const Ran ran =
      shell("set -e; f=" + file + "; spent $f; spent $f --format json; spent export --to pprof $f | gzip -d");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("prog shown"));
  EXPECT_THAT(ran.out + ran.err, testing::Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace spent::test
