#pragma once

#include "formats/exporter.h"
#include "formats/format.h"

/// pprof's protocol buffer, as Go and many other profilers write it.
namespace spent::formats::pprof {

bool sniff(std::string_view head);
void read(Reading& reading);
void write(Exporting& exporting);
bool resembles_export(std::string_view head);

}  // namespace spent::formats::pprof
