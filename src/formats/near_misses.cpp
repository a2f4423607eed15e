#include "formats/near_misses.h"

#include <array>

#include "base/remedy.h"
#include "base/scan.h"

namespace spent::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kTar = "a tar archive; unpack it, and give the folder";
constexpr std::string_view kPerfData = "perf's own recording; print it with perf script -i FILE > out.perf";
constexpr std::string_view kOldPprof =
    "a profile in one of pprof's older forms; convert it with go tool pprof -proto PROGRAM FILE > out.pb.gz";
constexpr std::string_view kGhcStatistics =
    "the statistics of a GHC program (+RTS -s or -t), which name no functions; build it with -prof "
    "-fprof-late and run it with +RTS -p, or run it with +RTS -hT for its heap";
constexpr std::string_view kGprof =
    "from gprof; profile the program with perf record -g, or with valgrind --tool=callgrind";
constexpr std::string_view kOtherValgrindTool =
    "from Valgrind's Massif or DHAT; for a heap profile that spent reads, run valgrind --xtree-memory=full "
    "PROGRAM";

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view advice;
};

constexpr std::array kSignatures{
    Signature{0, "PK\3\4", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    Signature{257, "ustar\0"sv, kTar},
    Signature{257, "ustar  \0"sv, kTar},
    Signature{0, "PERFILE2", kPerfData},
    Signature{0, "2ELIFREP", kPerfData},
    // gperftools' CPU profile starts with the machine words 0, 3 and 0.
    Signature{0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"sv, kOldPprof},
    Signature{0, "\0\0\0\0\3\0\0\0\0\0\0\0"sv, kOldPprof},
    // A marshalled dictionary whose keys are tuples of three.
    Signature{0, "gmon\1\0\0\0"sv, kGprof},
    Signature{0, "MOJ\1", "Austin's binary form; convert it with mojo2austin FILE out.folded"},
    Signature{0, "MOJ\2", "Austin's binary form; convert it with mojo2austin FILE out.folded"},
    Signature{0, "MOJ\3", "Austin's binary form; convert it with mojo2austin FILE out.folded"},
    Signature{0, "FLR\0"sv,
              "a Java Flight Recording; convert it with async-profiler's jfrconv FILE out.collapsed"},
    Signature{0, "X\n\0\0\0"sv, "an object saved by R; give the file that Rprof() wrote"},
};

struct Words {
  std::string_view first;
  std::string_view second;  ///< Must be there too.
  std::string_view advice;
};

constexpr std::array kWords{
    Words{"bytes allocated in the heap", "", kGhcStatistics},
    Words{"(\"bytes allocated\", \"", "", kGhcStatistics},
    Words{"<<ghc: ", " GCs, ", kGhcStatistics},
    Words{"heap profile: ", "] @ ", kOldPprof},
    Words{" profile: total ", " @", kOldPprof},
    Words{"cycles/second", "--- ", kOldPprof},
    Words{"--- threadz ", "", kOldPprof},
    Words{"goroutine ", " [running]:", "a dump of Go's stacks (debug=2); write the profile with debug=0"},
    Words{"go 1.", " trace\0"sv,
          "a Go execution trace; take a profile from it with go tool trace -pprof=sched FILE > out.pb.gz"},
    Words{"flat  flat%", "cum%", "a table from pprof; give the profile that it was made from"},
    Words{"# Samples: ", "# Event count", "the output of perf report; print the recording with perf script"},
    Words{"Performance counter stats for", "",
          "the output of perf stat, which names no functions; use perf record -g, and then perf script"},
    Words{"Events recorded:", "Events shown:",
          "the output of callgrind_annotate or cg_annotate; give the file that it was made from"},
    Words{"\ntime_unit: ", "snapshot=", kOtherValgrindTool},
    Words{"\"dhatFileVersion\"", "", kOtherValgrindTool},
    Words{"Flat profile:", "cumulative", kGprof},
    Words{" function calls ", "Ordered by:",
          "a table from Python's cProfile; give the file that python -m cProfile -o FILE writes"},
    Words{"$by.self", "self.time", "the output of summaryRprof(); give the file that Rprof() wrote"},
    Words{"v8-version,", "", "the log of node --prof; run the program with node --cpu-prof"},
    Words{"\"snapshot\"", "\"node_fields\"",
          "a snapshot of V8's heap; run the program with node --heap-prof"},
    Words{"Job ID: ", "CPU Efficiency: ", "the output of seff; give that of sacct --parsable2"},
    Words{"<svg ", "xmlns=", "a picture; give the profile or the folded stacks that it was drawn from"},
    Words{"%!PS-Adobe", "hp2ps", "a picture from hp2ps; give the .hp file that it was drawn from"},
    Words{"<html", "<head", "a web page; open it in a browser, or give the file that it was made from"},
};

bool is_heaptrack(std::string_view head) {
  return take_prefix(head, "v ") && take_integer(head, 16) &&
         (contains(head, "\nX ") || contains(head, "\nI "));
}

}  // namespace

std::optional<std::string> describe_by_signature(std::string_view head) {
  if (head.starts_with("\177ELF")) return with_remedy("a program", Remedy::record_program);
  for (const Signature& signature : kSignatures) {
    if (head.size() >= signature.offset && head.substr(signature.offset).starts_with(signature.bytes))
      return std::string(signature.advice);
  }
  return std::nullopt;
}

std::optional<std::string> describe_by_words(std::string_view head) {
  if (is_heaptrack(head))
    return "heaptrack's own recording; convert it with heaptrack_print -f FILE -F out.folded";
  for (const Words& words : kWords) {
    if (contains(head, words.first) && contains(head, words.second)) return std::string(words.advice);
  }
  return std::nullopt;
}

}  // namespace spent::formats
