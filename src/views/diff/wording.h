#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/diff/changes.h"
#include "profile/diff/gate.h"

/// The words for a comparison, which the terminal, Markdown and the report share.
namespace spent::views::diff {

using namespace profile::diff;

/// Which rows to show, or to open the page on.
struct Listing {
  std::optional<profile::Grouping> grouping;  ///< Empty: only the datasets.
  profile::Order order = profile::Order::self;
  std::optional<std::size_t> rows;  ///< 0: all. Empty: all for programs, and a screenful for people.
};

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

enum class Tone : std::uint8_t { neutral, good, bad };
struct Sentence {
  std::string text;
  Tone tone = Tone::neutral;
};
/// What the comparison comes to. Bad news is first, so that a comment's title has it.
std::vector<Sentence> verdict(const Comparison& comparison);
/// "Filtered: only stacks that match “fit”."; empty without a filter.
std::string filter_sentence(const profile::Filter& filter);
/// How change was told from noise.
std::string method_note(const Comparison& comparison);
std::string gate_sentence(const Comparison& comparison, const Gate& gate);

/// "wall time" or "CPU time".
std::string_view clock_name(const Clock& clock);
std::string_view presence_name(Presence presence);
/// "appeared", "vanished", "failed", "fixed" or "both".
std::string_view dataset_status(const Dataset& dataset);

}  // namespace spent::views::diff
