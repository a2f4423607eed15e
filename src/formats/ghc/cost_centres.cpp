#include "formats/ghc/cost_centres.h"

#include <optional>

#include "base/scan.h"

namespace spent::formats::ghc {
namespace {

using profile::Kind;

Kind kind_of_centre(std::string_view label, std::string_view module) {
  if (label == "GC" && module == "GC") return Kind::gc;
  if (label == "IDLE" && module == "IDLE") return Kind::idle;
  const bool runtime = (module == "SYSTEM" && (label == "SYSTEM" || label == "PINNED")) ||
                       (label == "OVERHEAD_of" && module == "PROFILING") ||
                       (label == "DONT_CARE" && module == "MAIN");
  return runtime ? Kind::runtime : Kind::ordinary;
}

bool take_position(std::string_view& text, std::string_view before, std::uint32_t& position) {
  const auto number = take_prefix(text, before) ? take_integer<std::int32_t>(text) : std::nullopt;
  position = static_cast<std::uint32_t>(number.value_or(0));
  return number >= 0;
}

/// Removes ":L:C", ":L:C1-C2" or ":(L1,C1)-(L2,C2)" from the end, leaving the path.
std::optional<profile::Range> take_span(std::string_view& src) {
  profile::Range range;
  std::size_t colon = src.rfind(':');
  if (!src.ends_with(')') && colon != std::string_view::npos && colon > 0) colon = src.rfind(':', colon - 1);
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view span = src.substr(colon);
  if (src.ends_with(')')) {
    if (!take_position(span, ":(", range.line) || !take_position(span, ",", range.column) ||
        !take_position(span, ")-(", range.end_line) || !take_position(span, ",", range.end_column) ||
        span != ")") {
      return std::nullopt;
    }
  } else {
    if (!take_position(span, ":", range.line) || !take_position(span, ":", range.column)) return std::nullopt;
    range.end_line = range.line;
    range.end_column = range.column;
    if (!span.empty() && !take_position(span, "-", range.end_column)) return std::nullopt;
  }
  ++range.end_column;  // GHC includes the end.
  src = src.substr(0, colon);
  return range.line == 0 ? std::nullopt : std::optional(range);
}

}  // namespace

profile::FrameId add_centre(profile::Profile& profile, std::string_view label, std::string_view module,
                            std::string_view src) {
  profile::Function function{.name = label, .module = module, .kind = kind_of_centre(label, module)};
  profile::RangeId place;
  if (std::optional<profile::Range> range = take_span(src)) {
    function.file = range->file = profile.symbols.add_file(src);
    function.line = range->line;
    place = profile.symbols.add_range(*range);
  }
  // A floated constant is named like "CAF:lvl_r4Xz", with a number that changes on each build.
  if (label.starts_with("CAF:")) function.stable_name = label.substr(0, label.rfind("_r"));
  return profile.symbols.add_frame({profile.symbols.add_function(function), place});
}

}  // namespace spent::formats::ghc
