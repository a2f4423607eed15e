#include "formats/exporter.h"

#include <fmt/core.h>

#include <algorithm>

namespace spent::formats {

OutputKind output_kind(const Exporter& exporter) {
  const auto fits = [&exporter](std::string_view head) {
    // A file without a signature may as well be a profiler's own, so only its own format replaces it.
    return (exporter.resembles != nullptr && exporter.resembles(head)) ||
           std::ranges::any_of(all_exporters(),
                               [&](const Exporter& any) { return is_signed(head, any.signature); });
  };
  return {fmt::format("an export as {}", exporter.name), fits};
}

}  // namespace spent::formats
