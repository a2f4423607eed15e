#include "views/html/jobs/job_notes.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>

#include "jobs/findings.h"
#include "views/jobs/ending.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"

namespace spent::views::html {
namespace {

using jobs::Job;

/// For each listed job, the index of a note that is about it; -1 for none.
class NoteIndex {
 public:
  explicit NoteIndex(const std::vector<const Job*>& listed) : notes_(listed.size(), -1) {
    for (std::size_t row = 0; row < listed.size(); ++row) rows_.emplace(listed[row], row);
  }

  bool lists_any(std::span<const Job* const> runs) const {
    return std::ranges::any_of(runs, [&](const Job* run) { return rows_.contains(run); });
  }
  void set(std::span<const Job* const> runs, std::size_t note) {
    for (const Job* run : runs) {
      if (const auto row = rows_.find(run); row != rows_.end())
        notes_[row->second] = static_cast<double>(note);
    }
  }
  const std::vector<double>& column() const { return notes_; }

 private:
  absl::flat_hash_map<const Job*, std::size_t> rows_;
  std::vector<double> notes_;
};

/// Each text once under `name` + "s", and for each job its index there.
void write_texts(Document& document, const std::string& name, const std::vector<const Job*>& listed,
                 const std::function<std::string(const Job&)>& text_of) {
  std::map<std::string, std::size_t> indexes;
  document.add_column("job." + name, listed.size(), [&](std::size_t row) {
    return indexes.try_emplace(text_of(*listed[row]), indexes.size()).first->second;
  });
  Value::Array texts(indexes.size());
  for (const auto& [text, index] : indexes) texts[index] = text;
  document.json().member(name + "s", texts);
}

void write_advice(Document& document, const jobs::Selection& selection, NoteIndex index) {
  Value::Array texts;
  for (const jobs::Advice& advice : jobs::advise(selection)) {
    if (!advice.enough_runs() || !index.lists_any(advice.jobs)) continue;
    index.set(advice.jobs, texts.size());
    texts.emplace_back(accounting::advice_text(selection.ledger(), {&advice, 1}));
  }
  document.add_column("job.advice", index.column());
  document.json().member("advice", texts).member("fewestRuns", jobs::kFewestRuns);
}

void write_findings(Document& document, const jobs::Selection& selection, NoteIndex index) {
  Value::Array written;
  std::size_t count = 0;
  jobs::for_each_series(selection, [&](const jobs::Series& series) {
    if (!index.lists_any(series.runs)) return;
    const std::vector<jobs::SeriesFinding> found = jobs::findings_of(selection.ledger(), series);
    if (found.empty()) return;
    for (const auto& [finding, at_stake, weight] : found) {
      written.emplace_back(Value::Object{{"series", count},
                                         {"rule", finding.rule},
                                         {"text", finding.text},
                                         {"name", finding.name},
                                         {"atStake", std::round(at_stake)},
                                         {"weight", std::round(weight)}});
    }
    index.set(series.runs, count++);
  });
  document.add_column("job.series", index.column());
  document.json().members({{"seriesFindings", written},
                           {"mostFindings", jobs::kMostFindings},
                           {"leastFindingShare", jobs::kLeastFindingShare}});
}

}  // namespace

void write_job_notes(Document& document, const jobs::Selection& selection,
                     const std::vector<const Job*>& listed, const JobsInput& input) {
  write_texts(document, "remark", listed, accounting::ending_remark);
  write_texts(document, "ending", listed, [&](const Job& job) {
    return accounting::joined(accounting::ending_lines(selection.ledger(), job), "\n");
  });
  const NoteIndex index(listed);
  if (input.anonymised) {
    document.json().member("advice", Value());
  } else {
    write_advice(document, selection, index);
  }
  write_findings(document, selection, index);
}

}  // namespace spent::views::html
