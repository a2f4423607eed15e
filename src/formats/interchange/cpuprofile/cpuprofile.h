#pragma once

#include "formats/format.h"

/// V8's JSON profile, from Node and Chrome.
namespace spent::formats::cpuprofile {

bool sniff(std::string_view head);
void read(Reading& reading);

}  // namespace spent::formats::cpuprofile
