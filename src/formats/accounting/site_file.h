#pragma once

#include <string>

#include "base/input.h"
#include "jobs/site.h"

namespace spent::formats::accounting {

/// The YAML of docs/site.md. Throws Error, with the line, for a key or a value that it does not know.
jobs::Site read_site_file(Input& input);

}  // namespace spent::formats::accounting
