#pragma once

#include "formats/format.h"

namespace spent::formats::futhark {

/// What futhark_context_report() returns; several reports, one a line, are added up.
bool sniff_report(std::string_view head);
void read_report(Reading& reading);

/// What `futhark bench --json` writes: a run for each dataset.
bool sniff_bench(std::string_view head);
void read_bench(Reading& reading);

}  // namespace spent::formats::futhark
