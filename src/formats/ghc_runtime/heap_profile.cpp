#include "formats/ghc_runtime/heap_profile.h"

#include "base/lines.h"
#include "base/name_pool.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/ghc_runtime/census_log.h"

namespace spent::formats::heap_profile {
namespace {

/// The text between the outer quotes, in which a quote is doubled.
std::string unquote(std::string_view text) {
  text = trim(text);
  if (take_prefix(text, "\"") && text.ends_with('"')) text.remove_suffix(1);
  std::string plain;
  for (std::size_t at = 0; at < text.size(); at += text.substr(at, 2) == "\"\"" ? 2 : 1) plain += text[at];
  return to_utf8(plain);
}

/// "(299)mean/main" is "mean/main" in every build; nothing if the name has no such number.
std::string_view without_stack_number(std::string_view name) {
  return take_prefix(name, "(") && take_integer(name) && take_prefix(name, ")") ? name : std::string_view();
}

std::optional<double> parse_microseconds(std::string_view seconds) {
  constexpr double kLongestRun = 1e12;
  const auto value = parse_local_number(trim(seconds));
  return value && *value >= 0 && *value < kLongestRun ? std::optional(*value * 1e6) : std::nullopt;
}

class Reader {
 public:
  explicit Reader(Reading& reading)
      : diagnostics_(reading.diagnostics), lines_(reading.input), profile_(reading.contents.add_run()) {}

  void read() {
    for (std::string_view line; lines_.next(line);) {
      if (!log_.is_open()) {
        read_between_samples(line);
      } else if (line.starts_with("END_SAMPLE")) {
        log_.end();
      } else if (line.starts_with("BEGIN_SAMPLE ")) {
        damage("the sample before this one has no END_SAMPLE and was dropped");
        read_between_samples(line);
      } else {
        read_band(line);
      }
    }
    if (log_.is_open()) damage("the file is truncated; its last, partial sample was dropped");
    if (log_.empty()) {
      diagnostics_.warn(0, "the run ended before the first census; take them more often with +RTS -i0.01");
    }
    log_.add_to(profile_, band_nodes());
    profile_.how_to_get_lines =
        with_remedy("Run with +RTS -hc -l and read the .eventlog", Remedy::record_heap) + ".";
  }

 private:
  void read_between_samples(std::string_view line) {
    std::string_view rest = line;
    const std::string_view keyword = take_word(rest);
    if (keyword == "BEGIN_SAMPLE") {
      const auto time = parse_microseconds(rest);
      if (!time) damage("expected a time in seconds, found " + excerpt(rest));
      time_ = time.value_or(time_);
      log_.begin(time_);
    } else if (keyword == "MARK") {
      if (const auto time = parse_microseconds(rest)) profile_.timeline.markers.push_back({*time, "mark"});
    } else if (keyword == "JOB" || keyword == "DATE") {
      const char* key = keyword == "JOB" ? "command" : "date";
      if (member(profile_.info, key).is_null()) profile_.info.emplace_back(key, unquote(rest));
    } else if (!keyword.empty() && keyword != "SAMPLE_UNIT" && keyword != "VALUE_UNIT") {
      damage("expected BEGIN_SAMPLE, found " + excerpt(line));
    }
  }

  void read_band(std::string_view line) {
    std::string_view name = line;
    const auto bytes = parse_integer(take_last_word(name));
    name = trim(name);
    if (bytes && !name.empty()) {
      log_.add(names_.intern_bytes(name), *bytes);
    } else if (!trim(line).empty() && !lines_.unterminated()) {
      damage("expected a band's name and its bytes, found " + excerpt(line));
    }
  }

  std::vector<profile::NodeId> band_nodes() {
    std::vector<profile::NodeId> nodes(1);  // No band has the empty name.
    nodes.reserve(names_.size());
    for (std::uint32_t band = 1; band < names_.size(); ++band) {
      const std::string_view name = names_[band];
      const auto function =
          profile_.symbols.add_function({.name = name, .stable_name = without_stack_number(name)});
      nodes.push_back(profile_.tree.child(profile::kRoot, profile_.symbols.add_frame({function})));
    }
    return nodes;
  }

  void damage(std::string text) { diagnostics_.damage(lines_.number(), std::move(text)); }

  Diagnostics& diagnostics_;
  LineReader lines_;
  profile::Profile& profile_;
  CensusLog log_;
  NamePool names_;
  double time_ = 0;
};

}  // namespace

bool sniff(std::string_view head) { return take_word(head) == "JOB" && trim_left(head).starts_with('"'); }

void read(Reading& reading) { Reader(reading).read(); }

}  // namespace spent::formats::heap_profile
