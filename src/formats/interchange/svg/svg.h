#pragma once

#include "formats/exporter.h"

/// A flame graph as one SVG file, without scripts.
namespace spent::formats::svg {

void write(Exporting& exporting);

}  // namespace spent::formats::svg
