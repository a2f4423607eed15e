#include "normalise/batch.h"

namespace spent::normalise {

void Batch::clear() {
  json_.truncate(0);
  failed_.clear();
  outcomes_.clear();
}

void Batch::add(std::string_view line) {
  if (protocol_ == Protocol::omprog) {
    if (line == "BEGIN TRANSACTION") return outcomes_.push_back(Outcome::begin_transaction);
    if (line == "COMMIT TRANSACTION") return outcomes_.push_back(Outcome::commit_transaction);
  }
  const std::size_t start = json_.size();
  if (protocol_ == Protocol::mmexternal) json_.begin_object().key("$!");
  if (!normaliser_.convert(line, json_)) {
    json_.truncate(start);
    return refuse(line);
  }
  if (protocol_ == Protocol::mmexternal) json_.end_object();
  json_.end_line();
  outcomes_.push_back(Outcome::converted);
}

void Batch::refuse(std::string_view line) {
  failed_.append(line).push_back('\n');
  outcomes_.push_back(Outcome::failed);
  if (protocol_ != Protocol::mmexternal) return;
  json_.begin_object().end_object();
  json_.end_line();
}

}  // namespace spent::normalise
