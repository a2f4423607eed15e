#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/accounting/record.h"

namespace spent::formats::accounting {

/// The values, as written, of the keys that billing needs. An absent one has no data().
struct RunFields {
  std::string_view user, group, account, jobname, queue;
  std::string_view ctime, start, end, exit_status;
  std::string_view exec_host, exec_vnode, task_request;
  struct {
    std::string_view nodes, neednodes, nodect, select, procs, ncpus, ngpus, gpus, mem, pmem, walltime;
  } requested;
  struct {
    std::string_view cput, mem, walltime;
  } used;
  std::optional<Dialect> dialect;
  bool repeats_a_key = false;
};

constexpr bool is_present(std::string_view value) { return value.data() != nullptr; }

/// Appends to `other`, as `key=value` lines, the requests that billing does not need and the site's own keys.
RunFields read_run_fields(std::string_view text, std::string& other);

}  // namespace spent::formats::accounting
