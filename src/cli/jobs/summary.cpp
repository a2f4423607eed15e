#include "cli/summary.h"

namespace spent::cli {

void summarise_jobs(const formats::Contents& /*contents*/, const SummaryTarget& /*target*/) {
  throw Error("this kind of input has no summary yet");
}

}  // namespace spent::cli
