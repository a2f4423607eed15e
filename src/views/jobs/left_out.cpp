#include "views/jobs/left_out.h"

#include <array>
#include <vector>

#include "base/units.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {

std::string left_out_words(const jobs::LeftOutCounts& counts) {
  constexpr std::array<std::string_view, jobs::kOmissionNames.size()> kReasons = {
      "still running", "still waiting", "that never started",
      "with an earlier run whose end is not in the logs", "with no date to place in the period"};
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < kReasons.size(); ++index) {
    const auto reason = static_cast<jobs::Omission>(index);
    if (counts[reason] == 0) continue;
    std::string& part = parts.emplace_back(count_of(static_cast<double>(counts[reason]), "job"));
    part.append(" ").append(kReasons[index]);
    if (reason == jobs::Omission::running && counts.running_core_seconds())
      part += " (" + core_hours(counts.running_core_seconds()) + " so far)";
  }
  return joined(parts, ", ");
}

std::string left_out_note(const jobs::LeftOutCounts& counts) {
  const std::string words = left_out_words(counts);
  return words.empty() ? "" : "Left out: " + words + ".";
}

Value left_out_value(const jobs::LeftOutCounts& counts) {
  Value::Object members;
  for (std::size_t index = 0; index < jobs::kOmissionNames.size(); ++index) {
    members.emplace_back(jobs::kOmissionNames[index], counts[static_cast<jobs::Omission>(index)]);
  }
  members.emplace_back("running_core_seconds", counts.running_core_seconds());
  return members;
}

}  // namespace spent::views::accounting
