#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "jobs/advice/advice.h"
#include "jobs/advice/reasons.h"
#include "logs.h"

namespace spent::jobs {

/// The advice on a log, which it keeps alive.
struct Advised {
  explicit Advised(const std::string& text) : log(read_log(text)), all(advise(Selection(*log.jobs))) {}

  const Advice* operator->() const { return &all.at(0); }
  /// The directives, with spaces between them and without #SBATCH or #PBS.
  std::string options(std::size_t index = 0) const {
    std::vector<std::string> words;
    for (const Directive& directive : all.at(index).directives)
      words.push_back(directive.line().substr(directive.line().find(' ') + 1));
    return fmt::format("{}", fmt::join(words, " "));
  }

  formats::Contents log;
  std::vector<Advice> all;
};

/// Rows under a header, several times over, with `@` for the job's number and `%` for its start.
inline std::string repeated_rows(const std::string& header, const std::vector<std::string>& rows,
                                 int count = 5, int first = 1) {
  std::string text = header + "\n";
  for (int run = first; run < first + count; ++run) {
    for (const std::string& row : rows) {
      for (const char c : row)
        text += c == '@'   ? std::to_string(run)
                : c == '%' ? std::to_string(kMarch + Instant{run} * 86400)
                           : std::string(1, c);
      text += '\n';
    }
  }
  return text;
}

}  // namespace spent::jobs
