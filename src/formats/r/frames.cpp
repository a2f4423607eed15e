#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/lines.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/r/r.h"
#include "profile/nesting.h"

namespace spent::formats::r {
namespace {

using profile::FileId;
using profile::kRoot;
using profile::NodeId;
using profile::Profile;

/// As profvis shows a path: without the current folder, and for a package's file from its own folder on.
std::string shown_path(std::string_view path) {
  take_prefix(path, std::filesystem::current_path().native());
  std::string shown(path);
  const std::string lower = absl::AsciiStrToLower(shown);
  if (!lower.ends_with(".r")) return shown;
  const std::size_t first_name = lower.find_first_not_of('/');
  const std::size_t inside = std::min(lower.find("/r/", first_name), lower.find("/inst/", first_name));
  return inside == std::string::npos ? shown : shown.substr(shown.rfind('/', inside - 1) + 1);
}

/// One line of the table, less what belongs to its sample.
struct FrameRow {
  // Both are CSV cells, and kept by FrameRows.
  std::string_view label;
  std::string_view file = "NA";
  std::string_view text;   ///< All between the sample's time and its memory: ",depth,label,filenum,linenum,".
  bool innermost = false;  ///< Before any row was deleted; only that one carries the change in memory.
};

class FrameRows {
 public:
  explicit FrameRows(const Exporting& exporting) : exporting_(exporting), profile_(exporting.profile) {}

  /// Innermost first. The line that was running is a row of its own, if its source is at hand.
  std::vector<FrameRow> of(NodeId leaf) {
    std::vector<std::pair<profile::FunctionId, profile::RangeId>> calls;
    bool before_first_call = true;
    for (NodeId node = leaf; node != kRoot; node = profile_.tree.parent(node)) {
      const profile::Frame& frame = frame_at(node);
      if (node == leaf && frame.function.valid() &&
          profile_.symbols[frame.function].kind == profile::Kind::gc) {
        calls.emplace_back(frame.function, profile::RangeId());
        continue;
      }
      if (std::exchange(before_first_call, false) && frame.range.valid())
        calls.emplace_back(profile::FunctionId(), frame.range);
      if (!frame.function.valid()) continue;
      const NodeId caller = profile_.tree.parent(node);
      calls.emplace_back(frame.function, caller == kRoot ? profile::RangeId() : frame_at(caller).range);
    }

    std::vector<FrameRow> rows;
    rows.reserve(calls.size());
    for (std::size_t index = 0; index < calls.size(); ++index) {
      auto [function, place] = calls[index];
      if (place.valid() && !source_of(profile_.symbols[place].file)) place = {};
      if (!place.valid() && !function.valid()) continue;
      const auto [row, added] = rows_.try_emplace({calls.size() - index, function, place});
      if (added) row->second = row_for(calls.size() - index, function, place);
      rows.emplace_back(row->second).innermost = index == 0;
    }
    return rows;
  }

 private:
  struct Source {
    std::string shown;
    std::vector<std::string> lines;
  };

  const profile::Frame& frame_at(NodeId node) const { return profile_.symbols[profile_.tree.frame(node)]; }

  const std::optional<Source>& source_of(FileId file) {
    const auto [entry, added] = sources_.try_emplace(file);
    if (const auto found =
            added ? exporting_.sources.find(profile_.symbols[file], exporting_.warnings) : std::nullopt) {
      entry->second = Source{csv_cell(shown_path(profile_.symbols[file]))};
      for (std::string_view text = found->bytes; !text.empty();)
        entry->second->lines.emplace_back(take_line(text));
    }
    return entry->second;
  }

  /// Without a function, the label is the code of the line.
  FrameRow row_for(std::size_t depth, profile::FunctionId function, profile::RangeId place) {
    FrameRow row;
    std::string label = function.valid() ? csv_cell(profile_.symbols[function].name) : "NA";
    std::string numbers = "NA,NA";
    if (place.valid()) {
      const profile::Range& range = profile_.symbols[place];
      const Source& source = *source_of(range.file);
      numbers = fmt::format("{},{}", range.file + 1, range.line);
      row.file = source.shown;
      if (!function.valid() && range.line <= source.lines.size()) {
        const std::string_view code = source.lines[range.line - 1];
        label = csv_cell(code.substr(std::min(code.find_first_not_of(' '), code.size())));
      }
    }
    row.label = texts_.store_utf8(label);
    row.text = texts_.store_utf8(fmt::format(",{},{},{},", depth, label, numbers));
    return row;
  }

  const Exporting& exporting_;
  const Profile& profile_;
  std::map<std::size_t, std::optional<Source>> sources_;
  StringPool texts_;
  absl::flat_hash_map<std::tuple<std::size_t, profile::FunctionId, profile::RangeId>, FrameRow> rows_;
};

struct SampleRows {
  std::size_t time;
  const std::vector<FrameRow>* rows;
  double level;   ///< MiB.
  double change;  ///< Since the last sample that had frames.
};

/// Brings equal stacks together, the widest branch first and a stack that ends there last.
void sort_merged(std::vector<SampleRows>& samples) {
  std::erase_if(samples, [](const SampleRows& sample) { return sample.rows->empty(); });
  StringPool labels;
  profile::StackTree tree;
  std::map<const std::vector<FrameRow>*, std::vector<NodeId>> paths;
  std::vector<double> widths;
  for (const SampleRows& sample : samples) {
    const auto [path, added] = paths.try_emplace(sample.rows, 1, kRoot);
    for (auto row = sample.rows->rbegin(); added && row != sample.rows->rend(); ++row) {
      path->second.push_back(tree.child(path->second.back(), profile::FrameId(labels.intern(row->label))));
    }
    widths.resize(tree.size());
    ++widths[path->second.back()];
  }
  if (samples.empty()) return;
  widths = profile::subtree_sums(tree.parents(), widths);
  std::ranges::stable_sort(samples, [&](const SampleRows& a, const SampleRows& b) {
    const std::vector<NodeId>& one = paths[a.rows];
    const std::vector<NodeId>& other = paths[b.rows];
    const auto [x, y] = std::mismatch(one.begin(), one.end(), other.begin(), other.end());
    if (x == one.end() || y == other.end()) return x != one.end();
    return widths[*x] != widths[*y] ? widths[*x] > widths[*y] : *x < *y;
  });
  for (std::size_t index = 0; index < samples.size(); ++index) samples[index].time = index + 1;
}

}  // namespace

void write_frames(Exporting& exporting) {
  const profile::Timeline& timeline = exporting.profile.timeline;
  if (timeline.nodes.empty() && exporting.profile.tree.size() > 1) {
    throw Error(with_remedy("the table of frames needs samples in order, which this profile lacks",
                            Remedy::export_folded));
  }
  FrameRows rows(exporting);
  std::map<std::size_t, std::vector<FrameRow>> rows_by_node;
  std::vector<SampleRows> samples;
  // The table has one row of samples, so tracks follow one another.
  std::vector<std::size_t> order(timeline.nodes.size());
  std::iota(order.begin(), order.end(), 0);
  if (!timeline.tracks.empty())
    std::ranges::stable_sort(order, {},
                             [&](std::size_t sample) { return std::size_t{timeline.tracks[sample]}; });
  for (std::size_t position = 0; position < order.size(); ++position) {
    const std::size_t sample = order[position];
    const NodeId node = timeline.nodes[sample];
    if (node == kRoot) continue;
    const auto [entry, added] = rows_by_node.try_emplace(node);
    if (added) entry->second = rows.of(node);
    const bool known = !timeline.heap_levels.empty() && !std::isnan(timeline.heap_levels[sample]);
    const double level = known ? timeline.heap_levels[sample] / 0x1p20 : 0;
    samples.push_back(
        {position + 1, &entry->second, level, samples.empty() ? 0 : level - samples.back().level});
  }
  if (exporting.sort) sort_merged(samples);

  exporting.out.write(kFramesHeader);
  for (const SampleRows& sample : samples) {
    const std::string time = std::to_string(sample.time);
    const std::string level = format_fixed(sample.level, 6) + ',';
    const std::string change = format_fixed(sample.change, 6) + ',';
    for (const FrameRow& row : *sample.rows) {
      for (const std::string_view part : std::initializer_list<std::string_view>{
               time, row.text, level, row.innermost ? std::string_view(change) : "0.000000,", row.file, "\n"})
        exporting.out.write(part);
    }
  }
}

}  // namespace spent::formats::r
