#include "slurm/cluster.h"

#include <algorithm>
#include <map>

#include "base/lines.h"
#include "base/scan.h"
#include "slurm/command.h"

namespace spent::slurm {
namespace {

/// From `cpu=32,billing=43`.
std::map<std::string_view, double> hours_in(std::string_view minutes) {
  std::map<std::string_view, double> hours;
  while (!minutes.empty()) {
    std::string_view item = take_until(minutes, ',');
    const std::string_view resource = take_until(item, '=');
    if (const auto number = parse_number(item)) hours[resource] = *number / 60;
  }
  return hours;
}

}  // namespace

Settings ask_settings() {
  const Reply reply = ask({"scontrol", "show", "config"});
  Settings settings;
  for (std::string_view text = reply.out; !text.empty();) {
    std::string_view line = take_line(text);
    const std::string_view name = trim(take_until(line, '='));
    if (name == "ClusterName") settings.cluster = trim(line);
    if (name == "PrivateData") settings.private_data = trim(line);
  }
  return settings;
}

void add_nodes(jobs::Site& site) {
  const Reply reply = ask({"sinfo", "--all", "--noheader", "--Node", "--format=%N|%R|%c"});
  if (!reply.ok()) return;
  std::map<std::string_view, double> nodes;
  std::map<std::string_view, double> largest;
  for (const auto& row : rows_of(reply.out, 3)) {
    nodes[row[0]] = parse_number(row[2]).value_or(0);
    largest[row[1]] = std::max(largest[row[1]], nodes[row[0]]);
  }
  double cores = 0;
  for (const auto& [node, its_cores] : nodes) cores += its_cores;
  if (!site.capacity && cores > 0) site.capacity = cores;
  for (const auto& [partition, its_cores] : largest) {
    std::optional<double>& known = site.partitions[std::string(partition)].node_cores;
    if (!known && !site.terms.node_cores && its_cores > 0) known = its_cores;
  }
}

void add_account_tree(jobs::Site& site, std::string_view cluster) {
  const Reply reply =
      ask({"sacctmgr", "--noheader", "--parsable2", "show", "assoc", "format=Cluster,Account,ParentName"});
  for (const auto& row : rows_of(reply.out, 3)) {
    // Every account is below root, whose row would only repeat the total.
    if (reply.ok() && row[0] == cluster && !row[2].empty() && row[2] != "root")
      site.parents.emplace(row[1], row[2]);
  }
}

void add_allocations(jobs::Site& site) {
  const Reply reply = ask(
      {"sshare", "--noheader", "--parsable2", "--format=Account,User,GrpTRESMins,GrpTRESRaw,TRESRunMins"});
  // Rows are indented by their depth, and the only users' rows are those of whoever asks.
  std::vector<std::pair<std::size_t, std::size_t>> above;  // The depth, and the index of the allocation.
  for (const auto& row : rows_of(reply.out, 5)) {
    const std::size_t depth = row[0].size() - trim_left(row[0]).size();
    while (!above.empty() && above.back().first >= depth) above.pop_back();
    auto used = hours_in(row[3]);
    auto promised = hours_in(row[4]);
    for (const auto& [resource, limit] : hours_in(row[2])) {
      above.emplace_back(depth, site.allocations.size());
      site.allocations.push_back({std::string(trim(row[0])), std::string(row[1]), std::string(resource),
                                  limit, used[resource], promised[resource]});
    }
    if (row[1].empty()) continue;
    for (const auto& [its_depth, index] : above) site.allocations[index].applies_to_asker = true;
  }
}

}  // namespace spent::slurm
