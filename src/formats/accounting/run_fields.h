#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/name_pool.h"
#include "formats/accounting/record.h"

namespace spent::formats::accounting {

/// The values, as written, of the keys that billing needs. An absent one has no data().
struct RunFields {
  RunFields() {}  // With the default, GCC clears it by a string instruction that is slow to start.

  std::string_view user, group, account, jobname, queue;
  std::string_view ctime, etime, start, end, exit_status;
  std::string_view exec_host, exec_vnode, task_request;
  std::string_view nodes, neednodes, nodect, select, procs, ncpus, ngpus, gpus, mem, pmem, walltime;
  std::string_view used_cput, used_mem, used_walltime;
  std::optional<Dialect> dialect;
  bool repeats_a_key = false;
};

constexpr bool is_present(std::string_view value) { return value.data() != nullptr; }

/// Sorts a record's values into RunFields. A scheduler writes its keys in much the same order each time,
/// so this remembers which key followed which, and mostly has only to check its guess.
class RunFieldReader {
 public:
  /// Appends to `other`, as `key=value` lines, the requests that billing does not need and the site's own
  /// keys.
  RunFields read(std::string_view text, std::string& other);

 private:
  struct Key {
    std::string_view RunFields::*member = nullptr;
    bool kept_as_text = false;
    std::optional<Dialect> dialect;
    Prefix text;                  ///< " key="
    std::uint32_t successor = 0;  ///< The key that followed it last time.
    Prefix successor_text;
  };

  std::uint32_t number_of(std::string_view name);

  static constexpr int kCacheBits = 8;

  NamePool names_{kCacheBits};
  std::vector<Key> keys_{Key()};  ///< For each name, from the empty one.
  std::uint32_t first_ = 0;       ///< The key that the last record started with.
};

}  // namespace spent::formats::accounting
