#pragma once

#include <spent/diagnostics.h>

#include <set>
#include <string>
#include <string_view>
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
  /// Goes by the id and the start, which an anonymised ledger keeps.
  bool covers(const jobs::Ledger& ledger, const jobs::Job& job) const;

 private:
  std::size_t document_;
  std::string name_;
  std::set<std::pair<std::optional<double>, std::string>> runs_;
};

/// The dashboard's data, which viewer/src/jobs/data.ts reads. Its size is bounded, whatever the logs'.
void add_jobs(Report& report, std::string_view name, const jobs::Selection& selection,
              const accounting::Site& site, const std::vector<Warning>& warnings,
              const std::vector<ProfileLink>& links = {});

}  // namespace spent::views::html
