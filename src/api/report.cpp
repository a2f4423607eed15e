#include <spent/report.h>

#include "api/document_state.h"
#include "formats/load.h"
#include "views/html/jobs/jobs_document.h"
#include "views/html/profile/profile_document.h"
#include "views/html/program/program_document.h"

namespace spent {

void write_report(const std::vector<Document>& documents, const std::string& path,
                  const ReportOptions& options) {
  if (documents.empty()) throw Error("a report needs at least one document");
  views::html::Report report;
  std::vector<std::string> inputs;
  for (const Document& document : documents) {
    const formats::Contents& contents = Access::contents(document);
    inputs.insert(inputs.end(), contents.paths.begin(), contents.paths.end());
    if (contents.jobs) {
      views::html::add_jobs(report, contents.name, jobs::Selection(*contents.jobs), {}, contents.warnings);
    } else if (contents.program) {
      views::html::add_program(report, contents.name, *contents.program, contents.warnings);
    } else {
      const SourceFinder finder = formats::source_finder(contents, options.source_folders);
      const views::html::SourceUse use =
          views::html::add_profile(report, {.name = contents.name,
                                            .format = contents.format,
                                            .runs = contents.runs,
                                            .warnings = contents.warnings,
                                            .recording = contents.recording,
                                            .sources = options.embed_sources ? &finder : nullptr});
      inputs.insert(inputs.end(), use.embedded.begin(), use.embedded.end());
    }
  }
  Output out = Output::file(path, inputs);
  report.write(out);
  out.finish();
}

}  // namespace spent
