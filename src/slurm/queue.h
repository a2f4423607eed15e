#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/diagnostics.h"
#include "jobs/selection.h"
#include "slurm/command.h"

namespace spent::slurm {

/// The running and pending jobs, as squeue has them. sacct hears of them late, and of a held one not at all.
class Queue {
 public:
  /// Asks for those that may pass the filter.
  explicit Queue(const jobs::Filter& filter);

  /// Why squeue did not answer; empty if it did.
  const std::string& complaint() const { return complaint_; }
  /// The jobs as a dump of sacct's.
  const std::string& dump() const { return dump_; }
  /// Tells the ledger why each job waits, and from sstat what the running ones have used.
  void update(jobs::Ledger& ledger, std::vector<Warning>& warnings) const;

 private:
  struct Entry {
    std::string raw_id;  ///< Each element of an array has its own.
    bool may_sample = false;
    jobs::Status status;
  };

  std::string complaint_;
  std::string dump_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace spent::slurm
