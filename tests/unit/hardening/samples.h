#pragma once

#include <string>
#include <vector>

#include "support/support.h"

namespace spent::test {

struct Sample {
  std::string format;
  std::string text;
};

/// One of every text format.
inline std::vector<Sample> text_samples() {
  const std::string sacct = read_file("../../examples/cluster/march.sacct");
  return {
      {"ghc-prof", read_file("ghc/wordfreq/exact.prof")},
      {"ghc-json", read_file("ghc/wordfreq/json.prof")},
      {"ghc-hp", read_file("ghc_runtime/hc.hp")},
      {"rprof", read_file("rprof/sim-mem-gc-line.out")},
      {"rprofmem", read_file("rprof/rprofmem-threshold.out")},
      {"futhark-report", read_file("futhark/steps-report-opencl.json")},
      {"futhark-bench", read_file("futhark/columns-opencl.json")},
      {"torque", read_file("../../examples/cluster/torque.log")},
      {"pbs",
       "03/01/2026 01:00:00;E;7.server;user=ann jobname=sim start=1772323200 end=1772326800 Exit_status=0 "
       "exec_vnode=(n1:ncpus=4) run_count=1 resources_used.cput=02:00:00\n"},
      {"sacct", sacct.substr(0, sacct.find("\n41020|") + 1)},
      {"sacct-json", read_file("accounting/kin-one-job.json")},
      {"jobcomp", read_file("accounting/kin-jobcomp.txt")},
      {"accelerate", read_file("accelerate/keep.acc")},
      {"accelerate-exec", read_file("../../examples/accelerate/segmented.log")},
      {"trace-event", read_file("timelines/cmake.json")},
      {"speedscope", read_file("interchange/pyspy.speedscope.json")},
      {"cpuprofile", read_file("interchange/orders.cpuprofile")},
      {"callgrind", read_file("interchange/shapes-plain.callgrind")},
      {"perf-script", read_file("interchange/shapes-dwarf.perf.txt")},
      {"folded", "main 2\nmain;read\t3\nmain;solve;step 5\nmain;solve;check 7\nmain;write 11\n"}};
}

}  // namespace spent::test
