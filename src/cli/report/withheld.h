#pragma once

#include "views/html/privacy/privacy.h"

namespace spent::cli {

/// Tells a page's sender what was kept out of it, if anything was.
void print_withheld(const views::html::Withheld& withheld);

}  // namespace spent::cli
