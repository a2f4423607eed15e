#pragma once

#include <cstdint>
#include <vector>

namespace spent::profile {

struct Edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

/// The vertices, ordered so that an edge leads backwards only if it closes a cycle. `starts` lists them
/// all; a cycle is entered from the first that reaches it.
std::vector<std::uint32_t> callers_first(const std::vector<Edge>& edges,
                                         const std::vector<std::uint32_t>& starts);

/// For each vertex, one of the vertices that it both reaches and is reached by, the same for all of them.
std::vector<std::uint32_t> cycle_leaders(const std::vector<Edge>& edges, std::size_t vertices);

}  // namespace spent::profile
