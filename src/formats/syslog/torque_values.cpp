#include "formats/syslog/torque_values.h"

#include <algorithm>

#include "base/scan.h"
#include "formats/accounting/job_id.h"

namespace spent::formats::syslog {
namespace {

void write_node_properties(std::string_view options, JsonLines& out) {
  bool any = false;
  while (!options.empty()) {
    const std::string_view option = take_until(options, ':');
    if (option.starts_with("ppn=") || option.starts_with("gpus=")) continue;
    if (!any) out.key("properties").begin_array();
    any = true;
    out.text(option);
  }
  if (any) out.end_array();
}

}  // namespace

void write_job_name(std::string_view id, JsonLines& out) {
  const auto job = accounting::parse_job_id(id);
  std::string_view server = id;
  take_until(server, '.');
  out.begin_object();
  job ? out.key("number").number(job->number) : out.key("number").null();
  job ? out.key("arrayId").number(job->element) : out.key("arrayId").null();
  out.key("master").text_or_null(take_until(server, '.'));
  out.key("cluster").text_or_null(take_until(server, '.'));
  if (!job) out.key("id").text(id);
  out.end_object();
}

void write_requestor(std::string_view text, JsonLines& out) {
  out.begin_object();
  out.key("user").text(take_until(text, '@'));
  out.key("whence").text_or_null(text);
  out.end_object();
}

void write_node_requests(std::string_view list, JsonLines& out) {
  out.begin_array();
  while (!list.empty()) {
    const accounting::NodeRequest request = accounting::take_node_request(list);
    out.begin_object();
    if (request.host.empty()) {
      out.key("number").number(request.count);
    } else {
      out.key("name").text(request.host);
    }
    out.key("ppn").number(request.ppn);
    if (request.gpus) out.key("gpus").number(request.gpus);
    write_node_properties(request.options, out);
    out.end_object();
  }
  out.end_array();
}

bool ExecHosts::read(std::string_view list) {
  // Ranges are spelt out, so a damaged `0-4000000000` must not be believed.
  const std::size_t most_indices = 8192 + 64 * list.size();
  items_.clear();
  hosts_.clear();
  indices_.clear();
  cores_ = 0;
  while (!list.empty()) items_.push_back(accounting::take_host_slots(list));
  if (!std::ranges::is_sorted(items_, {}, &accounting::HostSlots::host)) {
    std::ranges::sort(items_, {}, &accounting::HostSlots::host);
  }
  for (const accounting::HostSlots& item : items_) {
    const auto cores = accounting::count_cores(item);
    if (!cores || item.host.empty()) return false;
    if (hosts_.empty() || hosts_.back().name != item.host) hosts_.push_back({item.host, indices_.size()});
    if (!add_indices(item.slots, most_indices)) return false;
    Host& host = hosts_.back();
    host.end = indices_.size();
    host.cores += *cores;
    host.counted |= item.cpus.has_value();
    cores_ += *cores;
  }
  for (const Host& host : hosts_) std::sort(indices_.data() + host.first, indices_.data() + host.end);
  return !hosts_.empty();
}

bool ExecHosts::add_indices(std::string_view slots, std::size_t most) {
  while (!slots.empty()) {
    const auto range = accounting::take_slot_range(slots);
    if (!range || indices_.size() + (range->last - range->first) >= most) return false;
    for (std::uint64_t index = range->first; index <= range->last; ++index) {
      indices_.push_back(static_cast<std::uint32_t>(index));
    }
  }
  return true;
}

void ExecHosts::write(JsonLines& out) const {
  out.begin_array();
  for (const Host& host : hosts_) {
    out.begin_object();
    out.key("name").text(host.name);
    out.key("cores").begin_array();
    for (std::size_t at = host.first; at < host.end; ++at) out.number(indices_[at]);
    out.end_array();
    if (host.counted) out.key("cpus").number(host.cores);
    out.end_object();
  }
  out.end_array();
}

}  // namespace spent::formats::syslog
