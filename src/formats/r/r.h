#pragma once

#include "formats/exporter.h"
#include "formats/format.h"

namespace spent::formats::r {

constexpr std::string_view kFramesHeader = "time,depth,label,filenum,linenum,memalloc,meminc,filename\n";

bool sniff_rprof(std::string_view head);
void read_rprof(Reading& reading);

bool sniff_rprofmem(std::string_view head);
void read_rprofmem(Reading& reading);

/// profvis's table of frames, as CSV.
void write_frames(Exporting& exporting);

}  // namespace spent::formats::r
