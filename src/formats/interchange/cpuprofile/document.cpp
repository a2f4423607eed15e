#include "formats/interchange/cpuprofile/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/scan.h"
#include "formats/interchange/limits.h"
#include "formats/interchange/whole_json.h"

namespace spent::formats::cpuprofile {
namespace {

class DocumentReader : public JsonVisitor {
 public:
  explicit DocumentReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void begin_object(const JsonPath& path) override {
    one_document_.check(path, diagnostics_);
    const bool is_head = path.depth() == 1 && path[0] == "head";
    const bool is_listed = path.depth() == 2 && path[0] == "nodes";
    if (is_head || is_listed || (!open_.empty() && path.key(1) == "children")) {
      nested_ |= is_head;
      Node& added = document_.nodes.emplace_back();
      if (!open_.empty()) added.enclosing_index = open_.back().index;
      open_.push_back({document_.nodes.size() - 1, path.depth()});
    } else if (!open_.empty() && path.key(1) == "positionTicks") {
      node().lines.emplace_back();
    }
  }
  void end_object(const JsonPath& path) override {
    if (!open_.empty() && open_.back().depth == path.depth()) open_.pop_back();
  }

  void text(const JsonPath& path, std::string_view text) override {
    if (!open_.empty() && path.key() == "functionName") {
      node().name = text;
    } else if (!open_.empty() && path.key() == "url") {
      node().url = text;
    } else if (const std::optional<double> quoted = parse_number(text)) {
      number(path, *quoted);  // As converters to JSON may write it.
    }
  }

  void number(const JsonPath& path, double number) override {
    if (!open_.empty()) return read_node_number(path, number);
    if (path.depth() == 2 && path[0] == "samples") document_.samples.push_back(id(number));
    if (path.depth() == 2 && path[0] == "timeDeltas") deltas_.push_back(time(number));
    if (path.depth() == 2 && path[0] == "timestamps") document_.times.push_back(time(number));
    if (path.depth() == 1 && path[0] == "startTime") start_ = time(number);
    if (path.depth() == 1 && path[0] == "endTime") end_ = time(number);
  }

  Document finish() {
    const double to_microseconds = nested_ ? 1e6 : 1;
    if (start_ > 0) document_.start = start_ * to_microseconds;
    if (end_ > start_) document_.duration = (end_ - start_) * to_microseconds;
    for (double& timestamp : document_.times) timestamp -= start_ * to_microseconds;
    if (!deltas_.empty()) {
      std::partial_sum(deltas_.begin(), deltas_.end(), deltas_.begin());
      document_.times = std::move(deltas_);
    }
    return std::move(document_);
  }

 private:
  struct OpenNode {
    std::size_t index = 0;
    std::size_t depth = 0;
  };

  Node& node() { return document_.nodes[open_.back().index]; }

  void read_node_number(const JsonPath& path, double number) {
    const std::string_view key = path.key();
    const auto position = [&] { return as_index(number + 1).value_or(0); };
    if (key == "id") node().id = id(number);
    if (key == "parent") node().parent_id = id(number);
    if (key.empty() && path.key(1) == "children") node().child_ids.push_back(id(number));
    if (key == "hitCount") node().hits = as_index(number).value_or(0);
    if (key == "selfSize") node().bytes = std::clamp(number, 0.0, kLargestValue);
    if (key == "lineNumber") node().line = position();
    if (key == "columnNumber") node().column = position();
    if (path.key(2) != "positionTicks" || node().lines.empty()) return;
    if (key == "line") node().lines.back().line = as_index(number).value_or(0);
    if (key == "ticks") node().lines.back().ticks = as_index(number).value_or(0);
  }

  std::uint32_t id(double number) const {
    const auto index = as_index(number);
    if (!index) diagnostics_.fail(0, fmt::format("{} is not the id of a node", number));
    return *index;
  }
  double time(double number) const {
    if (!(std::abs(number) <= kLargestValue))
      diagnostics_.fail(0, fmt::format("{} is too large for a time", number));
    return number;
  }

  Diagnostics& diagnostics_;
  OneDocument one_document_;
  Document document_;
  std::vector<OpenNode> open_;
  std::vector<double> deltas_;
  double start_ = 0;
  double end_ = 0;
  bool nested_ = false;
};

}  // namespace

Document read_document(Reading& reading) {
  DocumentReader reader(reading.diagnostics);
  read_whole_json(reading, reader);
  return reader.finish();
}

}  // namespace spent::formats::cpuprofile
