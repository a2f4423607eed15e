#pragma once

#include "base/remedy.h"

namespace spent::cli {

/// The remedy in terms of commands and flags.
std::string remedy_words(Remedy remedy, const std::vector<std::string>& subjects);

}  // namespace spent::cli
