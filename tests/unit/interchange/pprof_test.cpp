#include <protozero/pbf_writer.hpp>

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

TEST(Pprof, BrokenReferencesAreRefused) {
  EXPECT_THAT(refusal_of(tables() + field(2, encoded({{1, 9}, {2, 1}}))), HasSubstr("location 9 is missing"));
  EXPECT_THAT(refusal_of(tables() + field(2, encoded({{1, 1}, {2, 1}, {2, 1}}))),
              HasSubstr("2 values for 1 sample type"));
  EXPECT_THAT(refusal_of(tables() + field(4, encoded({{1, 2}}))),
              HasSubstr("location id 2 is 0 or repeated"));
  EXPECT_THAT(refusal_of(read_file("interchange/go-cpu.pb.gz").substr(0, 1500)), HasSubstr("truncated"));
}

}  // namespace
}  // namespace spent::test
