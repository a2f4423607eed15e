#include "formats/interchange/pprof/header.h"

#include <absl/time/time.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.h"
#include "formats/interchange/pprof/message.h"

namespace spent::formats::pprof {

void read_header(std::string_view message, const std::function<std::string_view(std::uint64_t)>& text,
                 profile::Profile& profile) {
  const Numbers<ProfileField> header(message);
  const auto number = [&](ProfileField field) { return static_cast<std::int64_t>(header[field]); };
  const profile::Metric* chosen = profile.find_metric(text(header[ProfileField::default_sample_type]));
  profile.default_metric = chosen != nullptr ? chosen - profile.metrics.data() : profile.metrics.size() - 1;

  Value::Object& info = profile.info;
  if (const std::int64_t time = number(ProfileField::time_nanos); time > 0)
    info.emplace_back("date", absl::FormatTime(kDateFormat, absl::FromUnixNanos(time), absl::UTCTimeZone()));
  if (const std::int64_t duration = number(ProfileField::duration_nanos); duration > 0)
    info.emplace_back("duration_seconds", static_cast<double>(duration) / 1e9);
  if (const std::int64_t period = number(ProfileField::period); period > 0)
    info.emplace_back("period", static_cast<double>(period));
  std::string_view period_type;
  for_each(message, ProfileField::period_type, [&](std::string_view bytes) { period_type = bytes; });
  if (!period_type.empty()) {
    const Numbers<ValueTypeField> fields(period_type);
    info.emplace_back("period_type", to_utf8(text(fields[ValueTypeField::type])));
    info.emplace_back("period_unit", to_utf8(text(fields[ValueTypeField::unit])));
  }

  constexpr std::size_t kMostComments = 20;
  std::vector<std::uint64_t> indexes;
  read_numbers(message, ProfileField::comment, indexes);
  Value::Array comments;
  for (std::size_t at = 0; at < std::min(indexes.size(), kMostComments); ++at)
    comments.emplace_back(to_utf8(text(indexes[at])));
  if (!comments.empty()) info.emplace_back("comments", std::move(comments));
}

}  // namespace spent::formats::pprof
