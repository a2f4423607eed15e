#pragma once

#include <spent/document.h>

#include <string>
#include <vector>

namespace spent {

struct ReportOptions {
  bool embed_sources = true;
  /// Searched for a profile's sources before its own folder and the current one.
  std::vector<std::string> source_folders;
};

/// Writes one self-contained HTML page that shows all the documents. Throws Error if it cannot, and then
/// leaves no file.
void write_report(const std::vector<Document>& documents, const std::string& path,
                  const ReportOptions& options = {});

}  // namespace spent
