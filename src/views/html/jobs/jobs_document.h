#pragma once

#include <spent/diagnostics.h>

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "jobs/selection.h"
#include "views/html/report.h"
#include "views/jobs/fields.h"

namespace spent::views::html {

/// A profile in the same report, and the jobs that it was priced with.
class ProfileLink {
 public:
  ProfileLink(std::size_t document, std::string name, const jobs::Selection& priced);

  std::size_t document() const { return document_; }
  const std::string& name() const { return name_; }
  void rename(std::string name) { name_ = std::move(name); }
  /// Goes by the id and the start, which an anonymised ledger keeps.
  bool covers(const jobs::Ledger& ledger, const jobs::Job& job) const;

 private:
  std::size_t document_;
  std::string name_;
  std::set<std::pair<std::optional<double>, std::string>> runs_;
};

struct JobsInput {
  std::string name;
  std::vector<Warning> warnings;
  std::vector<ProfileLink> links;
  std::string filter;  ///< In words, how the jobs were chosen from the logs; empty if they are all there.
  std::optional<jobs::Instant> since;
  std::optional<jobs::Instant> until;
  /// Its ledger then lacks the requests and steps that advice needs.
  bool anonymised = false;
};

/// The dashboard's data, which viewer/src/jobs/data.ts reads. Its size is bounded, whatever the logs'.
void add_jobs(Report& report, const jobs::Selection& selection, const JobsInput& input);

}  // namespace spent::views::html
