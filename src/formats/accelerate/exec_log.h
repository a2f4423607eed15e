#pragma once

#include "formats/format.h"

/// The kernel times that `+ACC -ddump-exec` logs, as a profile of events.
namespace spent::formats::accelerate {

bool sniff_exec_log(std::string_view head);
void read_exec_log(Reading& reading);

}  // namespace spent::formats::accelerate
