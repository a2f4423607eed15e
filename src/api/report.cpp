#include <spent/report.h>

#include "api/document_state.h"
#include "api/report_plan.h"
#include "formats/load.h"
#include "views/html/jobs/jobs_document.h"

namespace spent {

void write_report(const std::vector<Document>& documents, const std::string& path,
                  const ReportOptions& options) {
  if (documents.empty()) throw Error("a report needs at least one document");
  std::vector<formats::Contents> inputs;
  inputs.reserve(documents.size());
  for (const Document& document : documents) inputs.push_back(Access::contents(document));
  ReportPlan plan{.add_jobs = [](views::html::Report& report, const formats::Contents& contents) {
    add_jobs(report, contents.name, jobs::Selection(*contents.jobs), {}, contents.warnings);
  }};
  if (options.embed_sources) {
    plan.sources = [&](const formats::Contents& contents) {
      return formats::source_finder(contents, options.source_folders);
    };
  }
  write_planned_report(inputs, plan, path);
}

}  // namespace spent
