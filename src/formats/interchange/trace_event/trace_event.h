#pragma once

#include "formats/exporter.h"
#include "formats/format.h"

/// Chrome's trace format, as PyTorch, clang, CMake and Node write it and Perfetto reads it.
namespace spent::formats::trace_event {

bool sniff(std::string_view head);
void read(Reading& reading);
void write(Exporting& exporting);

}  // namespace spent::formats::trace_event
