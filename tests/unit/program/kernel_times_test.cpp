#include "helpers.h"
#include "support/profiles.h"

namespace spent::test {
namespace {

const std::string kExamples = "../../examples/accelerate/";

TEST(ExecLog, IsAProfileOfKernels) {
  const formats::Contents contents = load_text(
      "$ ./main +ACC -ddump-exec\n"
      "[   0.010] gc: initialise default native target\n"
      "[   0.059] exec: permuteS 106.500 µs (wall), 115.000 µs (cpu), 1.08 x speedup\n"
      "[   0.059] exec: permute/inplace\n"
      "the program's own output\n"
      "[   0.062] exec: map 2.000 ms (wall), 8.000 ms (cpu), 4.00 x speedup\r\n"
      "[   1.600] exec: map 1.500 s (wall), 6.000 s (cpu), 4.00 x speedup\n"
      "[   1.601] exec: permuteS 500.000 ns (wall), 1.000 \xb5s (cpu), 2.00 x speedup\n");
  EXPECT_EQ(contents.format, "accelerate-exec");
  EXPECT_TRUE(contents.warnings.empty());
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"permuteS", {107, 107}}, {"map", {1'502'000, 1'502'000}}}));
  EXPECT_EQ(costs(first_run(contents), "cpu"),
            (Costs{{"permuteS", {116, 116}}, {"map", {6'008'000, 6'008'000}}}));
  EXPECT_EQ(first_run(contents).timeline.nodes.size(), 4);
}

TEST(ExecLog, TakesTheDevicesTimeOnAGpu) {
  const formats::Contents contents = load_text(
      "[   0.5] exec: scan <<< 4, 992, 512 >>> 40.000 µs (wall), 30.000 µs (cpu), 60.000 ms (gpu)\n");
  EXPECT_EQ(first_run(contents).metric().total(), 60'000);
  EXPECT_EQ(first_run(contents).metric("wall").total(), 40);
  EXPECT_EQ(member(first_run(contents).timeline.details.at(0), "block"), Value(992));
}

TEST(ExecLog, TellsTheOrderOfTheTimesByTheSpeedup) {
  for (const char* times :
       {"8.000 ms (wall), 60.000 ms (cpu), 7.50", "60.000 ms (wall), 8.000 ms (cpu), 7.50"}) {
    const auto contents = load_text("[   0.5] exec: map " + std::string(times) + " x speedup\n");
    EXPECT_EQ(first_run(contents).metric().total(), 8000) << times;
    EXPECT_EQ(first_run(contents).metric("cpu").total(), 60'000) << times;
  }
  for (const char* times : {"8.000 ms (wall), 2.000 ms (cpu), 0.25", "2.000 ms (wall), 8.000 ms (cpu), 0.25",
                            "8.000 ms (wall), 0.000 s (cpu), 0.00", "0.000 s (wall), 8.000 ms (cpu), 0.00"}) {
    const auto contents = load_text("[   0.5] exec: map " + std::string(times) + " x speedup\n");
    EXPECT_EQ(first_run(contents).metric().total(), 8000) << times;
  }
}

TEST(ExecLog, FindsAMessageInTheMiddleOfALine) {
  const std::string good = "[   0.5] exec: map 1.000 ms (wall), 2.000 ms (cpu), 2.00 x speedup\n";
  const auto contents = load_text(good + "step 1..." + good + "[   0.6] exec: map 9.0" + good);
  EXPECT_EQ(first_run(contents).metric().total(), 3000);
  EXPECT_EQ(contents.warnings.at(0).line, 3);
}

TEST(ExecLog, NamesALineThatIsCutOrDamaged) {
  const std::string good = "[   0.5] exec: map 1.000 ms (wall), 2.000 ms (cpu), 2.00 x speedup\n";
  for (const char* bad :
       {"[   0.6] exec: map 1.000 ms (wa", "[   0.6] exec: map 1.0 ms (wall), 2.0 ms (cpu), 2.",
        "[   0.6] exec: map 1.0 days (wall), 1.0 s (cpu)\n",
        "[   0.6] exec: map <<< 1, 1, 0 >>> 1.0 ms (wall), 1.0 ms (cpu), 9"}) {
    const formats::Contents contents = load_text(good + bad);
    EXPECT_EQ(first_run(contents).metric().total(), 1000);
    EXPECT_EQ(contents.warnings.at(0).line, 2) << bad;
  }
}

/// Of the two scans, the foldSeg and the fold1Seg: 800 + 200 + 750 + 250, 12,500 and 5,500 microseconds.
void expect_example_times(const Value& answer) {
  std::vector<std::pair<Value, Value>> times;
  for (const Value& node : *answer["graph"]["nodes"].array()) {
    if (!node["time"].is_null()) times.emplace_back(node["time"], node["shared_by"]);
  }
  EXPECT_EQ(times, (decltype(times){{2000, 2}, {12'500, 1}, {2000, 2}, {5500, 1}}));
  EXPECT_EQ(answer["warnings"], Value(Value::Array{}));
}

TEST(KernelTimes, GoToTheOperationsWithTheirHash) {
  expect_example_times(answer("program " + kExamples + "segmented.log " + kExamples + "segmented.acc"));
  const std::string program = read_file(kExamples + "segmented.acc");
  const std::string log = read_file(kExamples + "segmented.log");
  expect_example_times(program_answer(program + log));
  expect_example_times(program_answer(log + program));
}

TEST(KernelTimes, SayWhyTheyDoNotFit) {
  const auto warning = [](const std::string& files) { return shell("spent program " + files).err; };
  EXPECT_THAT(warning("accelerate/segmented.acc " + kExamples + "segmented.log"),
              testing::HasSubstr("the program has no hashes"));
  EXPECT_THAT(warning("accelerate/dotp.hash.acc " + kExamples + "segmented.log"),
              testing::HasSubstr("20.0 ms of 20.0 ms in kernels belongs to no operation"));
  const Scratch scratch;
  const std::string plain =
      scratch.write("log", "[   0.5] exec: map 1.000 ms (wall), 2.000 ms (cpu), 2.00 x speedup\n");
  EXPECT_THAT(warning("accelerate/dotp.hash.acc " + plain), testing::HasSubstr("no kernels with hashes"));
}

}  // namespace
}  // namespace spent::test
