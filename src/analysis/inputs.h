#pragma once

#include <string>

#include "formats/format.h"

/// What every front end does between reading its inputs and showing an answer.
namespace spent::analysis {

/// Throws Error, saying what the input is instead, unless it holds this model.
void require_model(const formats::Contents& contents, formats::Model model);

/// "first.log", or "first.log and 30 more" when several were named.
std::string logs_name(const formats::Contents& contents);

}  // namespace spent::analysis
