#include <spent/report.h>

#include "analysis/report.h"
#include "api/document_state.h"

namespace spent {

void write_report(const std::vector<Document>& documents, const std::string& path,
                  const ReportOptions& options) {
  if (documents.empty()) throw Error("a report needs at least one document");
  std::vector<formats::Contents> inputs;
  inputs.reserve(documents.size());
  for (const Document& document : documents) inputs.push_back(Access::contents(document));
  analysis::write_report(
      inputs,
      {.profiles = {.source_folders = options.source_folders}, .embed_sources = options.embed_sources}, path);
}

}  // namespace spent
