#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spent::views {

constexpr std::string_view kDotNodeStyle =
    R"(shape=box, style="filled,rounded", color="#7a808a", fontname="monospace", fontsize=11, height=0.3)";

/// A quoted label that Graphviz shows as these lines, flush left, less the empty ones.
std::string dot_label(const std::vector<std::string>& lines);

}  // namespace spent::views
