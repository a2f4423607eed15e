#pragma once

#include "formats/exporter.h"
#include "formats/format.h"

/// speedscope's JSON, sampled or evented.
namespace spent::formats::speedscope {

bool sniff(std::string_view head);
void read(Reading& reading);
void write(Exporting& exporting);

}  // namespace spent::formats::speedscope
