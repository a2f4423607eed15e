#pragma once

#include "formats/format.h"
#include "formats/ghc/header.h"
#include "formats/ghc/report_row.h"

namespace spent::formats::ghc {

/// Reads the rows below the tree's heading into the profile's first three metrics.
void read_report_tree(Reading& reading, const TableLayout& layout, const Header& header,
                      profile::Profile& profile);

}  // namespace spent::formats::ghc
