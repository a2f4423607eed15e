#pragma once

#include "formats/format.h"

/// The text that `perf script` prints.
namespace spent::formats::perf_script {

bool sniff(std::string_view head);
void read(Reading& reading);

}  // namespace spent::formats::perf_script
