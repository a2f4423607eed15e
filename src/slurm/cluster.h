#pragma once

#include <string>
#include <string_view>

#include "jobs/site.h"

/// What Slurm says of the cluster. Each adds only what the site lacks, and nothing if Slurm does not answer.
namespace spent::slurm {

/// From slurm.conf; empty if unknown.
struct Settings {
  std::string cluster;
  std::string private_data;
};
Settings ask_settings();

/// The cores of the cluster, and of each partition's largest node.
void add_nodes(jobs::Site& site);
void add_account_tree(jobs::Site& site, std::string_view cluster);
void add_allocations(jobs::Site& site);

}  // namespace spent::slurm
