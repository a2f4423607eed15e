#pragma once

#include "views/diff/wording.h"
#include "views/table.h"

namespace spent::views::diff {

void write_answer(Output& out, const Outline& outline, const Listing& listing, TableFormat format);

}  // namespace spent::views::diff
