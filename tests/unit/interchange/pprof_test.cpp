#include <protozero/pbf_writer.hpp>

#include "base/compression.h"
#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

using NumberFields = std::vector<std::pair<int, std::int64_t>>;

std::string encoded(const NumberFields& fields) {
  std::string bytes;
  for (const auto& [tag, value] : fields) protozero::pbf_writer(bytes).add_int64(tag, value);
  return bytes;
}
std::string field(int tag, const std::string& content) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_bytes(tag, content);
  return bytes;
}

/// One sample type, and the locations 1 (main), 2 (malloc), 3 (grow) and 4 (an address alone).
std::string tables() {
  std::string bytes = field(1, encoded({{1, 1}, {2, 2}}));
  for (const char* text : {"", "net", "bytes", "main", "malloc", "_Z4growi", "mall.*"})
    bytes += field(6, text);
  for (int id = 1; id <= 3; ++id) {
    bytes += field(4, encoded({{1, id}}) + field(4, encoded({{1, id << 20}}))) +
             field(5, encoded({{1, id << 20}, {2, id + 2}}));
  }
  return bytes + field(4, encoded({{1, 4}, {3, 0xbeef}}));
}

TEST(Pprof, AgreesWithGoToolPprofOnInlinedCallsAndLines) {
  const auto contents = load_file("interchange/go-cpu.pb.gz");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric().name, "cpu");
  EXPECT_EQ(profile.metric().total(), 1390000000);
  EXPECT_EQ(costs(profile, "samples")["main.fib"], cost(21, 39));
  EXPECT_EQ(costs(profile, "samples")["main.mix"], cost(14, 34));
  EXPECT_EQ(line_costs(profile, "samples")["./words.go:28"], cost(8, 15));
}

TEST(Pprof, TheLastSampleTypeIsTheDefault) {
  EXPECT_EQ(first_run(load_file("interchange/go-heap.pb.gz")).metric().total(), 13120949);
}

TEST(Pprof, ReadsUnpackedFieldsNegativeValuesAndBareAddresses) {
  const auto contents = load_text(field(2, encoded({{1, 3}, {1, 1}, {2, -5}})) + tables() +
                                  encoded({{99, 1}}) + field(2, encoded({{1, 4}, {1, 1}, {2, 12}})));
  EXPECT_EQ(costs(first_run(contents)),
            (Costs{{"main", {0, 7}}, {"grow(int)", {-5, -5}}, {"0xbeef", {12, 12}}}));
}

TEST(Pprof, AFunctionWithoutAFileHasNoLine) {
  const auto contents = load_text(tables() + field(5, encoded({{1, 9}, {2, 1}, {5, 70}})) +
                                  field(4, encoded({{1, 9}}) + field(4, encoded({{1, 9}}))));
  EXPECT_EQ(first_run(contents).symbols.functions().back().name, "net");
  EXPECT_EQ(first_run(contents).symbols.functions().back().line, 0);
}

TEST(Pprof, DroppedFramesGiveTheirCostToTheCaller) {
  const std::string profile =
      tables() + field(2, encoded({{1, 3}, {1, 2}, {1, 1}, {2, 5}})) + encoded({{7, 6}});
  EXPECT_EQ(costs(first_run(load_text(profile))), (Costs{{"main", {5, 5}}}));
  EXPECT_EQ(costs(first_run(load_text(profile + encoded({{8, 4}})))).size(), 3);
}

/// Sample n is grow, malloc, grow, main or, if n is odd, malloc, main; its value is n.
std::string many_samples(int count) {
  std::string bytes;
  for (int n = 1; n <= count; ++n)
    bytes += field(2, encoded(n % 2 == 0 ? NumberFields{{1, 3}, {1, 2}, {1, 3}, {1, 1}, {2, n}}
                                         : NumberFields{{1, 2}, {1, 1}, {2, n}}));
  return bytes;
}

TEST(Pprof, ATableKeepsNoStacks) {
  const auto contents =
      load_text(many_samples(100) + tables(), {.needs = {.only_table = profile::Grouping::function}});
  EXPECT_EQ(costs(first_run(contents)),
            (Costs{{"main", {0, 5050}}, {"malloc", {2500, 5050}}, {"grow(int)", {2550, 2550}}}));
  EXPECT_EQ(first_run(contents).tree.size(), 1);
  EXPECT_THROW(costs(first_run(contents), "", profile::Grouping::line), std::logic_error);
  EXPECT_THROW(node_totals(first_run(contents), first_run(contents).metric()), std::logic_error);
}

TEST(Pprof, SamplesBeforeTheirTablesAreReadFromFilesAndPipes) {
  const Scratch scratch;
  const std::string path = scratch.write("heap.pb", many_samples(40'000) + tables());
  for (const char* line :
       {"spent top $f", "spent top - <$f", "cat $f | spent top -", "gzip <$f | spent top -",
        "gzip -k $f; spent top $f.gz --threads 1", "spent top <(cat $f) --focus main"}) {
    const Ran ran = shell("f=" + path + "; " + line + " --format csv | cut -d, -f1,5,6");
    EXPECT_EQ(
        ran.out,
        "name,self,total\ngrow(int),400020000,400020000\nmalloc,400000000,800020000\nmain,0,800020000\n")
        << line << ran.err;
  }
}

TEST(Pprof, AFileThatChangesBetweenThePassesIsRefused) {
  const Scratch scratch;
  const auto with_value = [](int value) {
    return field(2, encoded({{1, 1}, {2, value}})) + many_samples(20'000) + tables();
  };
  const std::string path = scratch.write("heap.pb", with_value(5));
  const auto rewrite_at_the_end = [&](std::uint64_t done, std::optional<std::uint64_t> size) {
    if (done == size) scratch.write("heap.pb", with_value(6));
  };
  EXPECT_THAT(error_of([&] { load_file(path, {.progress = rewrite_at_the_end}); }),
              HasSubstr("changed while it was being read"));
}

TEST(Pprof, ProgressCountsEachByteOnce) {
  const Scratch scratch;
  const std::string bytes = many_samples(20'000) + tables();
  std::vector<std::uint64_t> steps;
  load_file(scratch.write("heap.pb", bytes),
            {.progress = [&](std::uint64_t done, auto) { steps.push_back(done); }});
  EXPECT_TRUE(std::ranges::is_sorted(steps));
  EXPECT_EQ(steps.back(), bytes.size());
}

TEST(Pprof, DamagedCompressionIsNamedAsTheCause) {
  std::string packed = gzip(many_samples(20'000) + "\xff\xff" + many_samples(100'000) + tables());
  EXPECT_THAT(refusal_of(packed), HasSubstr("the pprof profile is damaged"));
  packed[packed.size() - 8] ^= 1;  // The checksum.
  EXPECT_THAT(refusal_of(packed), HasSubstr("the gzip data is damaged"));
}

TEST(Pprof, LocationIdsMayBeLarge) {
  constexpr std::int64_t kAddress = 0x7f00deadbeef;
  const std::string location = field(4, encoded({{1, kAddress}, {3, 16}}));
  const std::string profile = tables() + location + field(2, encoded({{1, kAddress}, {1, 1}, {2, 3}}));
  EXPECT_EQ(costs(first_run(load_text(profile))), (Costs{{"main", {0, 3}}, {"0x10", {3, 3}}}));
  EXPECT_THAT(refusal_of(profile + location), HasSubstr("is 0 or repeated"));
}

TEST(Pprof, InliningCannotPassTheLimitOfDepth) {
  std::string lines;
  for (int line = 0; line < 1001; ++line) lines += field(4, encoded({{1, 1 << 20}}));
  const std::string profile = tables() + field(4, encoded({{1, 9}}) + lines) +
                              field(2, field(1, std::string(1000, '\x09')) + encoded({{2, 1}}));
  EXPECT_THAT(refusal_of(profile), HasSubstr("deeper than the limit"));
  EXPECT_THAT(error_of([&] { load_text(profile, {.needs = {.only_table = profile::Grouping::line}}); }),
              HasSubstr("deeper than the limit"));
}

TEST(Pprof, BrokenReferencesAreRefused) {
  EXPECT_THAT(refusal_of(tables() + field(2, encoded({{1, 9}, {2, 1}}))), HasSubstr("location 9 is missing"));
  EXPECT_THAT(refusal_of(tables() + field(2, encoded({{1, 1}, {2, 1}, {2, 1}}))),
              HasSubstr("2 values for 1 sample type"));
  EXPECT_THAT(refusal_of(tables() + field(4, encoded({{1, 2}}))),
              HasSubstr("location id 2 is 0 or repeated"));
  EXPECT_THAT(refusal_of(read_file("interchange/go-cpu.pb.gz").substr(0, 1500)), HasSubstr("truncated"));
}

TEST(Pprof, SharesOfDifferencesAreThoseOfGoToolPprof) {
  const Value top = answer("top interchange/change.pb.gz");
  EXPECT_EQ(top["rows"][0]["fraction"], Value(-0.5));
  EXPECT_EQ(top["rows"][1]["fraction"], Value(0.475));
  EXPECT_THAT(shell("spent top interchange/change.pb.gz").out, testing::Not(HasSubstr("no function")));
  const auto unlabelled =
      load_text(tables() + field(2, encoded({{1, 1}, {2, -5}})) + field(2, encoded({{1, 2}, {2, 4}})));
  EXPECT_EQ(first_run(unlabelled).metric().total(), 9);
}

TEST(Pprof, UnitsMayBeSpeltAsPprofAllows) {
  const auto total_in = [](const std::string& unit) {
    const auto contents = load_text(field(1, encoded({{1, 1}, {2, 2}})) + field(6, "") + field(6, "x") +
                                    field(6, unit) + field(2, encoded({{2, 3}})));
    return fmt::format("{:.0f} {}", first_run(contents).metric().total(), first_run(contents).metric().unit);
  };
  EXPECT_EQ(total_in("ms"), "3 milliseconds");
  EXPECT_EQ(total_in("Secs"), "3 seconds");
  EXPECT_EQ(total_in("hrs"), "10800 seconds");
  EXPECT_EQ(total_in("kB"), "3072 bytes");
  EXPECT_EQ(total_in("megabytes"), "3145728 bytes");
  EXPECT_EQ(total_in("objects"), "3 objects");
}

TEST(Pprof, AnExportKeepsTheHeader) {
  const auto original = load_file("interchange/go-cpu.pb.gz");
  const auto again = load_text(exported(first_run(original), "pprof").bytes);
  const Value::Object& info = first_run(again).info;
  EXPECT_EQ(member(info, "period_type"), Value("cpu"));
  EXPECT_EQ(member(info, "period_unit"), Value("nanoseconds"));
  EXPECT_EQ(member(info, "period"), Value(1e7));
  EXPECT_EQ(Value(info), Value(first_run(original).info));
}

}  // namespace
}  // namespace spent::test
