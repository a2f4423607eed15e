#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/accounting/quantities.h"
#include "formats/accounting/run_fields.h"
#include "jobs/job.h"

namespace spent::formats::accounting {

/// Works out a job's figures from the fields of a record. It keeps its scratch space between calls.
class RunReader {
 public:
  /// Appends where the job ran to `hosts`, as jobs/hosts.h says. A time of 0 means unset, and is unknown.
  jobs::Job read(const RunFields& fields, Dialect dialect, char type, std::string& hosts);

 private:
  struct HostCores {
    std::string_view host;
    std::uint64_t cores = 0;
  };

  Amount read_hosts(std::string_view exec_host);
  void write_hosts(std::string& hosts) const;

  std::vector<HostCores> hosts_;
};

/// From Unix seconds, of which 0 means unset.
jobs::OptionalNumber<std::uint32_t> instant_of(std::string_view text);

/// For the job of a record, `text`, that has no line end: trusts its last value only as far as it looks
/// whole.
void doubt_last_value(const RunFields& fields, std::string_view text, jobs::Job& job);

}  // namespace spent::formats::accounting
