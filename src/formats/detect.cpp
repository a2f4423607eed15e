#include "formats/detect.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lines.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/near_misses.h"
#include "formats/registry.h"

namespace spent::formats {
namespace {

void refuse_if_described(const Input& input, const std::optional<std::string>& description) {
  if (description) fail_on(input.name(), "unknown format: this is " + *description);
}

std::string format_names() {
  std::string names;
  for (const Format& format : all_formats()) names.append(names.empty() ? "" : ", ").append(format.name);
  return names;
}

/// The format that fits at the earliest line, which the input is moved to.
template <class Wanted>
const Format* first_that_fits(Input& input, Wanted wanted) {
  const std::string_view head = input.peek(kHeadBytes);
  std::string_view rest = head;
  for (int line = 0; line <= kBannerLines && !rest.empty(); ++line, take_line(rest)) {
    for (const Format& format : all_formats()) {
      // A loose format would fit some line of almost anything.
      if (!wanted(format) || (format.loose && line > 0) || !format.sniff(rest)) continue;
      input.skip(head.size() - rest.size());
      return &format;
    }
  }
  return nullptr;
}

}  // namespace

const Format& detect(Input& input, std::string_view forced) {
  const auto is_forced = [&](const Format& format) { return format.name == forced; };
  const auto named = std::ranges::find_if(all_formats(), is_forced);
  if (!forced.empty()) {
    if (named == all_formats().end()) {
      throw UsageError(fmt::format("no format is called {}; there are {}", excerpt(forced), format_names()));
    }
    first_that_fits(input, is_forced);
    return *named;
  }

  // The files in a tar archive would pass for one file under a banner.
  refuse_if_described(input, describe_by_signature(input.peek(kHeadBytes)));
  if (const Format* format = first_that_fits(input, [](const Format& each) { return !each.loose; }))
    return *format;
  constexpr std::size_t kTellingBytes = 4 << 10;
  refuse_if_described(input, describe_by_words(input.peek(kTellingBytes)));
  if (const Format* format = first_that_fits(input, [](const Format& each) { return each.loose; }))
    return *format;

  const Diagnostics diagnostics(input.name(), false);
  std::string_view head = trim_left(input.peek(kHeadBytes));
  if (input.cut_short()) diagnostics.fail(0, "the compressed data is truncated; copy the file again");
  if (head.empty()) {
    diagnostics.fail(0, "the file is empty; many profilers write only at exit, so let the program finish");
  }
  diagnostics.fail(1, with_remedy(fmt::format("unknown format, starting {}. spent reads {}",
                                              excerpt(take_line(head)), format_names()),
                                  Remedy::pick_format));
}

}  // namespace spent::formats
