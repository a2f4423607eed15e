#include "profile/call_graph/graph_order.h"

#include <algorithm>
#include <numeric>

#include "base/buckets.h"

namespace spent::profile {

std::vector<std::uint32_t> callers_first(const std::vector<Edge>& edges,
                                         const std::vector<std::uint32_t>& starts) {
  struct Visit {
    std::uint32_t vertex = 0;
    std::size_t edges_followed = 0;
  };
  const Buckets callees(
      starts.size(), edges.size(), [&](std::size_t edge) { return edges[edge].from; },
      [&](std::size_t edge) { return edges[edge].to; });
  std::vector<bool> seen(starts.size());
  std::vector<Visit> path;
  const auto visit = [&](std::uint32_t vertex) {
    if (!seen[vertex]) path.push_back({vertex});
    seen[vertex] = true;
  };

  std::vector<std::uint32_t> finished;
  for (const std::uint32_t start : starts) {
    for (visit(start); !path.empty();) {
      Visit& last = path.back();
      if (last.edges_followed < callees[last.vertex].size()) {
        visit(callees[last.vertex][last.edges_followed++]);
      } else {
        finished.push_back(last.vertex);
        path.pop_back();
      }
    }
  }
  std::reverse(finished.begin(), finished.end());
  return finished;
}

// Kosaraju's algorithm.
std::vector<std::uint32_t> cycle_leaders(const std::vector<Edge>& edges, std::size_t vertices) {
  constexpr std::uint32_t kUnreached = UINT32_MAX;
  std::vector<std::uint32_t> all(vertices);
  std::iota(all.begin(), all.end(), 0);
  const Buckets callers(
      vertices, edges.size(), [&](std::size_t edge) { return edges[edge].to; },
      [&](std::size_t edge) { return edges[edge].from; });

  std::vector<std::uint32_t> leaders(vertices, kUnreached);
  std::vector<std::uint32_t> pending;
  for (const std::uint32_t leader : callers_first(edges, all)) {
    for (pending.push_back(leader); !pending.empty();) {
      const std::uint32_t vertex = pending.back();
      pending.pop_back();
      if (leaders[vertex] != kUnreached) continue;
      leaders[vertex] = leader;
      for (const std::uint32_t caller : callers[vertex]) pending.push_back(caller);
    }
  }
  return leaders;
}

}  // namespace spent::profile
