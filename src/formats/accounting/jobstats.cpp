#include "formats/accounting/jobstats.h"

#include <absl/strings/escaping.h>

#include <array>
#include <cmath>

#include "base/diagnostics.h"
#include "base/json_reader.h"
#include "base/scan.h"

namespace spent::formats::accounting {
namespace {

Value unpack_summary(std::string_view encoded) {
  constexpr std::size_t kLargest = 8 << 20;
  std::string packed;
  if (!absl::Base64Unescape({encoded.data(), encoded.size()}, &packed)) return {};
  try {
    Input input = Input::from_bytes(packed, "AdminComment");
    std::string json;
    std::array<char, 4096> block{};
    while (const std::size_t size = json.size() < kLargest ? input.fill(block.data(), block.size()) : 0)
      json.append(block.data(), size);
    return parse_json(json);
  } catch (const Error&) {
    return {};
  }
}

struct OverGpus {
  double sum = 0;
  std::size_t count = 0;
};

OverGpus add_up(const Value::Object& nodes, std::string_view key) {
  OverGpus total;
  for (const auto& [host, node] : nodes) {
    if (node[key].object() == nullptr) continue;
    for (const auto& [gpu, value] : *node[key].object()) {
      if (value.number() == nullptr || *value.number() < 0) continue;
      total.sum += *value.number();
      ++total.count;
    }
  }
  return total;
}

}  // namespace

[[gnu::noinline]] bool read_jobstats(std::string_view comment, jobs::Job& job) {
  if (!take_prefix(comment, "JS1:") || comment == "Short" || comment == "None") return true;
  const Value summary = unpack_summary(comment);
  const Value::Object* nodes = summary["nodes"].object();
  if (nodes == nullptr) return false;
  // A card that has no figure, such as a slice of one, leaves the mean unknown.
  if (const OverGpus busy = add_up(*nodes, "gpu_utilization"); busy.count >= job.gpus.value_or(1))
    job.gpu_busy = std::optional(std::round(std::min(1.0, busy.sum / 100 / static_cast<double>(busy.count)) *
                                            jobs::Job::kGpuAlwaysBusy));
  if (const OverGpus bytes = add_up(*nodes, "gpu_used_memory"); bytes.sum > 0)
    job.gpu_mem_mebibytes = std::optional(std::round(bytes.sum / (1 << 20)));
  return true;
}

}  // namespace spent::formats::accounting
