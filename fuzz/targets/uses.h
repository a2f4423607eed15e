#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/output.h"
#include "formats/format.h"
#include "views/table.h"

namespace spent::fuzz {

/// What one command does with an input.
using Use = std::function<void(Output& out)>;

/// They refer to `contents`. `choice` picks among runs, metrics and the like.
std::vector<Use> profile_uses(const formats::Contents& contents, std::size_t choice);
std::vector<Use> jobs_uses(const formats::Contents& contents, std::size_t choice);
std::vector<Use> program_uses(const formats::Contents& contents);

/// Writes the table in every format.
void show_table(Output& out, views::Table table);
/// Throws std::logic_error unless the text is valid JSON.
void require_json(std::string_view text);

}  // namespace spent::fuzz
