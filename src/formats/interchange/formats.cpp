#include "formats/exporter.h"
#include "formats/interchange/callgrind/callgrind.h"
#include "formats/interchange/cpuprofile/cpuprofile.h"
#include "formats/interchange/folded/folded.h"
#include "formats/interchange/perf_script/perf_script.h"
#include "formats/interchange/pprof/pprof.h"
#include "formats/interchange/pstats/pstats.h"
#include "formats/interchange/speedscope/speedscope.h"
#include "formats/interchange/svg/svg.h"
#include "formats/interchange/trace_event/trace_event.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> interchange_formats() {
  return {
      {.name = "speedscope", .sniff = speedscope::sniff, .read = speedscope::read},
      {.name = "trace-event", .sniff = trace_event::sniff, .read = trace_event::read},
      {.name = "pstats", .sniff = pstats::sniff, .read = pstats::read},
      {.name = "cpuprofile", .sniff = cpuprofile::sniff, .read = cpuprofile::read},
      {.name = "callgrind", .sniff = callgrind::sniff, .read = callgrind::read},
      {.name = "perf-script", .sniff = perf_script::sniff, .read = perf_script::read},
      {.name = "pprof", .sniff = pprof::sniff, .read = pprof::read, .loose = true},
      {.name = "folded", .sniff = folded::sniff, .read = folded::read, .loose = true},
  };
}

std::vector<Exporter> interchange_exporters() {
  return {
      {.name = "pprof", .write = pprof::write, .binary = true, .resembles = pprof::resembles_export},
      {.name = "speedscope", .write = speedscope::write, .signature = R"(,"exporter":"spent",)"},
      {.name = "folded", .write = folded::write, .resembles = folded::resembles_export},
      {.name = "callgrind", .write = callgrind::write, .signature = "\ncreator: spent\n"},
      {.name = "trace-event",
       .write = trace_event::write,
       .signature = R"({"otherData":{"creator":"spent",)"},
      {.name = "svg", .write = svg::write, .signature = R"( aria-label="Flame graph of )"},
  };
}

}  // namespace spent::formats
