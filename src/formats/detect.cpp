#include "formats/detect.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lines.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/registry.h"

namespace spent::formats {
namespace {

/// A file that holds an input, or leads to one, and is easily given in its place.
struct NearMiss {
  std::size_t offset;
  std::string_view magic;
  std::string_view advice;
  std::optional<Remedy> remedy;
};
constexpr std::string_view kTarAdvice = "a tar archive; unpack it, and give the folder";
constexpr NearMiss kNearMisses[] = {
    {0, "PK\3\4", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {257, {"ustar\0", 6}, kTarAdvice},
    {257, {"ustar  \0", 8}, kTarAdvice},
    {0, "PERFILE2", "perf's own recording; print it with perf script"},
    {0, "\177ELF", "a program", Remedy::record_program}};

/// Before any format is tried: the files in a tar archive would pass for one file under a banner.
void refuse_near_miss(Input& input) {
  const std::string_view head = input.peek(kHeadBytes);
  for (const NearMiss& miss : kNearMisses) {
    if (head.size() < miss.offset || !head.substr(miss.offset).starts_with(miss.magic)) continue;
    const std::string cause = fmt::format("unknown format: this is {}", miss.advice);
    fail_on(input.name(), miss.remedy ? with_remedy(cause, *miss.remedy) : cause);
  }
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

  refuse_near_miss(input);
  for (const bool loose : {false, true}) {
    const auto wanted = [&](const Format& format) { return format.loose == loose; };
    if (const Format* format = first_that_fits(input, wanted)) return *format;
  }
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
