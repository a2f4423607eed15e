#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/json_lines.h"
#include "formats/accounting/resources.h"

/// The values of an accounting record that hnormalise writes as objects and lists.
namespace spent::formats::syslog {

/// An id that is no job's (`R12.server`, `license`) has a null `number`, and is added whole as `id`.
void write_job_name(std::string_view id, JsonLines& out);
/// From `user@host`.
void write_requestor(std::string_view text, JsonLines& out);
/// From `Resource_List.nodes` and `.neednodes`.
void write_node_requests(std::string_view list, JsonLines& out);

/// An `exec_host` list, merged and sorted by host.
class ExecHosts {
 public:
  /// False if the list is empty or malformed, or spans more indices than real hosts have.
  bool read(std::string_view list);
  void write(JsonLines& out) const;

  std::uint64_t cores() const { return cores_; }
  std::uint64_t hosts() const { return hosts_.size(); }

 private:
  struct Host {
    std::string_view name;
    std::size_t first = 0;  ///< Its indices are those from here to `end` in indices_.
    std::size_t end = 0;
    std::uint64_t cores = 0;
    bool counted = false;  ///< By PBS's `*4`, so that the indices do not tell the cores.
  };

  bool add_indices(std::string_view slots, std::size_t most);

  std::vector<accounting::HostSlots> items_;
  std::vector<Host> hosts_;
  std::vector<std::uint32_t> indices_;
  std::uint64_t cores_ = 0;
};

}  // namespace spent::formats::syslog
