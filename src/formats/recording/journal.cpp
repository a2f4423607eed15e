#include "formats/recording/journal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::formats::recording {
namespace {

/// Far above any real figure, and low enough that sums stay finite and ids fit their type.
constexpr double kLargestFigure = 1e18;

/// The next N fields of a line, unless one is no number. Only a GPU may say "-" for unknown.
template <std::size_t N>
std::optional<std::array<double, N>> take_figures(std::string_view& line, std::size_t known = N) {
  std::array<double, N> figures{};
  for (std::size_t index = 0; index < N; ++index) {
    const std::string_view field = take_until(line, '\t');
    const std::optional<double> figure = field == "-" && index >= known ? NAN : parse_number(field);
    if (!figure || *figure < 0 || *figure > kLargestFigure) return std::nullopt;
    figures[index] = *figure;
  }
  return figures;
}

std::int64_t as_id(double figure) { return static_cast<std::int64_t>(figure); }

class JournalReader {
 public:
  /// False if the line is damaged. A kind of line from a later release is passed over.
  bool add(std::string_view line) {
    const std::string_view kind = take_until(line, '\t');
    if (kind == "process") return add_process(line);
    if (kind == "use") return add_use(line);
    if (kind == "thread") return add_thread(line);
    if (kind == "end") return add_end(line);
    if (kind == "gpu") return add_gpu(line);
    if (kind == "stacks") return add_file(line);
    if (kind == "anchor") return add_anchor(line);
    return std::ranges::all_of(kind, [](char c) { return c >= 'a' && c <= 'z'; });
  }

  Journal journal;

 private:
  SeenProcess* process(double id) {
    const auto found = latest_.find(as_id(id));
    return found == latest_.end() ? nullptr : &journal.processes[found->second];
  }

  bool add_process(std::string_view line) {
    const auto figures = take_figures<3>(line);
    if (!figures) return false;
    const auto [time, id, born] = *figures;
    if (const SeenProcess* known = process(id); known == nullptr || known->born != as_id(born)) {
      latest_[as_id(id)] = journal.processes.size();
      journal.processes.push_back({.id = as_id(id), .born = as_id(born), .start = time});
    }
    process(id)->name = to_utf8(line);
    return true;
  }

  /// Later code relies on stretches that follow one another.
  template <class Use>
  bool append(std::vector<Use>& uses, const Use& use) {
    if (use.to <= use.from || (!uses.empty() && use.from < uses.back().to)) return false;
    uses.push_back(use);
    journal.end = std::max(journal.end, use.to);
    return true;
  }

  bool add_use(std::string_view line) {
    const auto figures = take_figures<8>(line);
    if (!figures) return false;
    const auto [from, to, id, cpu, children, resident, read, written] = *figures;
    return process(id) != nullptr &&
           append(process(id)->uses, {from, to, cpu, children, resident, read, written});
  }

  bool add_thread(std::string_view line) {
    const auto figures = take_figures<6>(line);
    if (!figures) return false;
    const auto [from, to, id, thread, cpu, queued] = *figures;
    return process(id) != nullptr && append(process(id)->threads[as_id(thread)], {from, to, cpu, queued});
  }

  bool add_end(std::string_view line) {
    const auto figures = take_figures<2>(line);
    if (!figures || process((*figures)[1]) == nullptr) return false;
    process((*figures)[1])->end = (*figures)[0];
    journal.end = std::max(journal.end, (*figures)[0]);
    return true;
  }

  bool add_gpu(std::string_view line) {
    const auto figures = take_figures<4>(line, 2);
    if (!figures) return false;
    const auto [time, index, percent, bytes] = *figures;
    std::vector<GpuReading>& readings = journal.gpus[as_id(index)];
    if (!readings.empty() && time < readings.back().time) return false;
    readings.push_back({time, percent, bytes});
    return true;
  }

  bool add_file(std::string_view line) {
    const auto figures = take_figures<3>(line);
    const std::string profiler(take_until(line, '\t'));
    if (!figures || !files_.try_emplace(std::string(line), journal.files.size()).second) return false;
    const auto [time, id, thread] = *figures;
    journal.files.push_back({std::string(line), profiler, as_id(id), as_id(thread), time});
    return true;
  }

  bool add_anchor(std::string_view line) {
    const auto figures = take_figures<2>(line);
    const auto file = files_.find(line);
    if (!figures || file == files_.end()) return false;
    std::vector<Anchor>& anchors = journal.files[file->second].anchors;
    Anchor anchor{(*figures)[0], (*figures)[1]};
    if (!anchors.empty())  // R tells the time by a clock that can be set back.
      anchor = {std::max(anchor.time, anchors.back().time), std::max(anchor.samples, anchors.back().samples)};
    anchors.push_back(anchor);
    return true;
  }

  std::map<std::int64_t, std::size_t> latest_;  ///< An id can be used again.
  std::map<std::string, std::size_t, std::less<>> files_;
};

double as_figure(std::int64_t id) { return static_cast<double>(id); }

}  // namespace

Journal read_journal(Input& input, Diagnostics& diagnostics) {
  JournalReader reader;
  LineReader lines(input);
  for (std::string_view line; lines.next(line);) {
    if (lines.unterminated()) {
      diagnostics.damage(lines.number(), "the file is truncated in this line, which was dropped");
    } else if (!reader.add(trim_right(line))) {
      diagnostics.damage(lines.number(), "expected a line of usage, not " + excerpt(line));
    }
  }
  return std::move(reader.journal);
}

void JournalWriter::line(std::string_view kind, std::initializer_list<double> numbers,
                         std::string_view text) {
  lines_ += kind;
  for (const double number : numbers)
    lines_ += std::isnan(number) ? "\t-" : fmt::format("\t{}", std::llround(std::max(number, 0.0)));
  if (!text.empty()) lines_.append("\t").append(text);
  lines_ += '\n';
}

void JournalWriter::process(double time, std::int64_t id, std::int64_t born, std::string_view name) {
  line("process", {time, as_figure(id), as_figure(born)}, visible(name));
}

void JournalWriter::use(std::int64_t process, const ProcessUse& use) {
  line("use", {use.from, use.to, as_figure(process), use.cpu, use.children_cpu, use.resident, use.read,
               use.written});
}

void JournalWriter::use(std::int64_t process, std::int64_t thread, const ThreadUse& use) {
  line("thread", {use.from, use.to, as_figure(process), as_figure(thread), use.cpu, use.queued});
}

void JournalWriter::end(double time, std::int64_t process) { line("end", {time, as_figure(process)}); }

void JournalWriter::gpu(std::int64_t index, const GpuReading& reading) {
  line("gpu", {reading.time, as_figure(index), reading.percent, reading.bytes});
}

void JournalWriter::stacks(const StackFile& file) {
  line("stacks", {file.time, as_figure(file.process), as_figure(file.thread)},
       file.profiler + '\t' + file.path);
  for (const Anchor& each : file.anchors) anchor(file.path, each);
}

void JournalWriter::anchor(std::string_view path, const Anchor& anchor) {
  line("anchor", {anchor.time, anchor.samples}, path);
}

std::string JournalWriter::take() { return std::exchange(lines_, {}); }

}  // namespace spent::formats::recording
