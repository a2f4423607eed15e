#pragma once

#include "formats/format.h"
#include "formats/interchange/cpuprofile/document.h"

/// V8's JSON profile, from Node and Chrome.
namespace spent::formats::cpuprofile {

bool sniff(std::string_view head);
void read(Reading& reading);
/// Fills an empty profile. Its first metric counts the samples.
void build(Document document, Diagnostics& diagnostics, profile::Profile& profile);

}  // namespace spent::formats::cpuprofile
