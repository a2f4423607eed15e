#pragma once

#include "profile/profile.h"
#include "views/html/profile/embedded_sources.h"
#include "views/html/report.h"

namespace spent::views::html {

/// Writes a run as the next JSON value of the document, and as columns whose names start with "INDEX/".
/// Nodes are renumbered in pre-order, so that in the page a subtree is a range of indexes.
void write_run(Document& document, std::size_t index, const profile::Profile& run,
               const EmbeddedSources& sources);

}  // namespace spent::views::html
