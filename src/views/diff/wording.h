#pragma once

#include <string>

#include "profile/diff/changes.h"
#include "profile/diff/comparison.h"

/// The words for a comparison, which the terminal, Markdown and the report share.
namespace spent::views::diff {

using namespace profile::diff;

/// What every view says of a comparison, whichever rows it shows.
struct Outline {
  const Comparison& comparison;
  OldAndNew<std::string> names;
  std::optional<Gate> gate;
  std::vector<Warning> warnings;
};

/// "+1.20 s", "-3.5 pt" for a difference of percentages.
std::string signed_quantity(double difference, std::string_view unit);
/// "+12.5%", or "31.0×" for a large rise; empty if the old figure is 0.
std::string relative_text(const Change& change);
/// "old.out → new.out (5 runs)", without the folders that both are in.
std::string title(const Outline& outline);

/// A sentence on the total, and one on the datasets if there are several.
std::string verdict(const Comparison& comparison);
/// How change was told from noise.
std::string method_note(const Comparison& comparison);
std::string gate_sentence(const Comparison& comparison, const Gate& gate);

std::string_view presence_name(Presence presence);
/// "appeared", "vanished", "failed", "fixed" or "both".
std::string_view dataset_status(const Dataset& dataset);

}  // namespace spent::views::diff
