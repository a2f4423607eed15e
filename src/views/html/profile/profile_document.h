#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/source_files.h"
#include "profile/filter.h"
#include "views/html/profile/bill.h"
#include "views/html/report.h"

namespace spent::views::html {

struct ProfileInput {
  std::string name;
  std::string format;
  std::shared_ptr<const profile::Runs> runs;
  std::vector<Warning> warnings;
  Value::Object recording;

  std::string run;     ///< Picks the only run to embed. Empty: all of them.
  std::string metric;  ///< The one to open on. Empty: the profile's default.
  profile::Filter filter;
  const SourceFinder* sources = nullptr;  ///< Null: embed none.
  const BillInput* bill = nullptr;        ///< Null: the runs are not priced.
};

/// What became of the source files that a profile names.
struct SourceUse {
  std::vector<std::string> embedded;  ///< Where each was found.
  std::vector<std::string>
      missing;  ///< The user's own that another folder may hold, as the profile spells them.
  std::vector<Warning> warnings;
};

/// Adds the document that viewer/src/profile/model.ts reads.
SourceUse add_profile(Report& report, const ProfileInput& input);

}  // namespace spent::views::html
