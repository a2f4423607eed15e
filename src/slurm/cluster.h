#pragma once

#include <string>
#include <string_view>

#include "jobs/site.h"

/// What Slurm says of the cluster. Each adds only what the site lacks, and nothing if Slurm does not answer.
namespace spent::slurm {

/// A value of slurm.conf, such as ClusterName; empty if unknown.
std::string setting(std::string_view name);

/// The cores of the cluster, and of each partition's largest node.
void add_nodes(jobs::Site& site);
void add_account_tree(jobs::Site& site, std::string_view cluster);
void add_allocations(jobs::Site& site);

}  // namespace spent::slurm
