#pragma once

#include "formats/exporter.h"
#include "formats/format.h"

/// Folded stacks, as flamegraph.pl takes them: "main;parse;peek 12".
namespace spent::formats::folded {

bool sniff(std::string_view head);
void read(Reading& reading);
void write(Exporting& exporting);
bool resembles_export(std::string_view head);

}  // namespace spent::formats::folded
