#include <gtest/gtest.h>

#include "helpers.h"

namespace spent::test {
namespace {

using namespace std::string_view_literals;

// Each start is that of a file from the real program.
TEST(NearMisses, AreNamedWithWhatToDo) {
  const std::pair<std::string_view, const char*> files[] = {
      {"PERFILE2h\0\0\0"sv, "perf script -i"},
      {"heap profile: 60: 60817920 [60: 60817920] @ heap/1048576\n58: 60817408 [58: 60817408] @ 0x4b3c35\n",
       "go tool pprof -proto"},
      {"goroutine profile: total 1\n1 @ 0x42f0d6 0x45b2c5\n", "go tool pprof -proto"},
      {"--- contention:\ncycles/second=2599999000\n", "go tool pprof -proto"},
      {"5050\n         163,848 bytes allocated in the heap\n           3,272 bytes copied during GC\n",
       "+RTS -p"},
      {"v 10400 3\nX ./t\nI 1000 5e26b7\n", "heaptrack_print"},
      {"desc: (none)\ncmd: ./t\ntime_unit: i\n#-----------\nsnapshot=0\n", "--xtree-memory"},
      {"# Samples: 47  of event 'cpu-clock'\n# Event count (approx.): 236180875\n55.32% add;worker 1\n",
       "perf script"},
      {"v8-version,11,3,244,8,-node.38,0\n", "--cpu-prof"},
  };
  for (const auto& [start, advice] : files) EXPECT_THAT(refusal_of(start), testing::HasSubstr(advice));
}

TEST(NearMisses, MayStandAboveAFileThatIsRead) {
  EXPECT_EQ(
      load_text("  163,848 bytes allocated in the heap\n" + read_file("interchange/cart.xdebug")).format,
      "callgrind");
}

}  // namespace
}  // namespace spent::test
