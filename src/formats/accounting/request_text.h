#pragma once

#include <string>
#include <string_view>

#include "formats/accounting/run_fields.h"
#include "formats/accounting/sacct_row.h"
#include "jobs/job.h"

/// How a job asked for its resources, in the lines that jobs/request.h reads.
namespace spent::formats::accounting {

void append_request(const RunFields& fields, std::string& lines);
/// `job` already has what the row says that it held.
void append_request(const SacctRow& row, const jobs::Job& job, std::string& lines);

/// `align`, from Snakemake's comment `rule_align_wildcards_sample1`; empty for any other comment.
std::string_view snakemake_rule(std::string_view comment);

}  // namespace spent::formats::accounting
