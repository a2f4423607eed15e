#pragma once

#include "formats/format.h"

/// GHC's time and allocation profiles.
namespace spent::formats::ghc {

/// +RTS -p, -P and -pa.
bool sniff_report(std::string_view head);
void read_report(Reading& reading);

/// +RTS -pj.
bool sniff_json(std::string_view head);
void read_json_profile(Reading& reading);

}  // namespace spent::formats::ghc
