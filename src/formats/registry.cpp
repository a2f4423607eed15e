#include "formats/registry.h"

#include "formats/exporter.h"

namespace spent::formats {
namespace {

template <class Entry>
std::vector<Entry> joined(std::initializer_list<std::vector<Entry>> lists) {
  std::vector<Entry> all;
  for (const std::vector<Entry>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace

const std::vector<Format>& all_formats() {
  static const std::vector<Format> all =
      joined({ghc_formats(), ghc_runtime_formats(), r_formats(), futhark_formats(), accounting_formats(),
              accelerate_formats(), interchange_formats()});
  return all;
}

const std::vector<Exporter>& all_exporters() {
  static const std::vector<Exporter> all = joined({interchange_exporters(), r_exporters()});
  return all;
}

const Exporter& find_exporter(std::string_view name) {
  for (const Exporter& exporter : all_exporters()) {
    if (exporter.name == name) return exporter;
  }
  throw UsageError("there is no export format " + std::string(name));
}

}  // namespace spent::formats
