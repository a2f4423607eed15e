#include "analysis/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/inputs.h"
#include "analysis/jobs.h"
#include "analysis/kernel_times.h"
#include "base/units.h"
#include "jobs/anonymise.h"
#include "program/analysis.h"
#include "views/html/program/program_document.h"
#include "views/jobs/left_out.h"

namespace spent::analysis {
namespace {

using views::html::Report;
using views::html::SourceUse;

void keep_each_once(std::vector<std::string>& names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

std::vector<std::string> users_of(const jobs::Selection& selection) {
  std::set<jobs::Name> seen{jobs::Name::unknown};
  std::vector<std::string> users;
  for (const jobs::Job* job : selection.jobs()) {
    if (seen.insert(job->user).second) users.emplace_back(selection.ledger().text(job->user));
  }
  return users;
}

views::html::Privacy privacy_for(const std::vector<formats::Contents>& inputs, bool anonymise) {
  views::html::Privacy privacy{.anonymise = anonymise};
  for (const formats::Contents& contents : inputs) {
    if (anonymise && contents.jobs)
      std::ranges::copy(users_of(jobs::Selection(*contents.jobs)), std::back_inserter(privacy.people));
  }
  return privacy;
}

/// It still says by what it filters.
jobs::Filter without_names(jobs::Filter filter) {
  for (std::vector<std::string>* names : {&filter.users, &filter.groups, &filter.accounts, &filter.qos})
    std::ranges::fill(*names, "(hidden)");
  if (!filter.name.empty()) filter.name = "(hidden)";
  return filter;
}

class PageWriter {
 public:
  PageWriter(const std::vector<formats::Contents>& inputs, const ReportRequest& request)
      : inputs_(inputs), request_(request), report_(privacy_for(inputs, request.anonymise)) {}

  Written write(const std::string& path) {
    std::vector<std::string> files_read;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      const formats::Contents& contents = inputs_[index];
      std::ranges::copy(contents.paths, std::back_inserter(files_read));
      contents.jobs ? add_logs(index) : contents.program ? add_program(index) : add_profile(index);
    }
    keep_each_once(written_.sources.embedded);
    keep_each_once(written_.sources.missing);
    std::ranges::copy(written_.sources.embedded, std::back_inserter(files_read));
    written_.withheld = report_.save(path, files_read, request_.threads);
    return written_;
  }

 private:
  /// The name of a file can give a person away too.
  std::string name_of(std::size_t index) const {
    const formats::Contents& contents = inputs_[index];
    if (!request_.anonymise) return contents.jobs ? logs_name(contents) : contents.name;
    if (contents.jobs) return "cluster usage";
    return fmt::format("{} {}", contents.program ? "program" : "profile", index + 1);
  }

  void add_profile(std::size_t index) {
    const formats::Contents& contents = inputs_[index];
    const ProfileRequest& wanted = request_.profiles;
    const SourceFinder finder = request_.embed_sources ? sources_of(contents, wanted) : SourceFinder();
    const auto& bills = request_.prices.bills;
    std::vector<Warning> warnings = contents.warnings;
    for (Warning& warning : warnings) {
      // The cause names the logs and the jobs that were sought.
      if (request_.anonymise && warning.text.starts_with(kNotPriced)) warning.text = kNotPriced;
    }
    const SourceUse use =
        views::html::add_profile(report_, {.name = name_of(index),
                                           .format = contents.format,
                                           .runs = contents.runs,
                                           .warnings = warnings,
                                           .recording = contents.recording,
                                           .run = wanted.run,
                                           .metric = wanted.metric,
                                           .filter = wanted.filter,
                                           .sources = request_.embed_sources ? &finder : nullptr,
                                           .bill = bills.contains(index) ? &bills.at(index) : nullptr});
    std::ranges::copy(use.embedded, std::back_inserter(written_.sources.embedded));
    std::ranges::copy(use.missing, std::back_inserter(written_.sources.missing));
    std::ranges::copy(use.warnings, std::back_inserter(written_.sources.warnings));
    written_.documents.push_back("the profile " + contents.name);
  }

  void add_program(std::size_t index) {
    const formats::Contents& contents = inputs_[index];
    const program::Analysis analysis(*contents.program, kernel_times(*contents.program, inputs_),
                                     contents.name);
    views::html::add_program(report_, name_of(index), analysis, contents.warnings);
    std::ranges::copy(analysis.warnings, std::back_inserter(written_.sources.warnings));
    written_.documents.push_back("the text of the program " + contents.name);
  }

  /// Ids repeat, so the filter alone may let another person's job through.
  jobs::Selection priced_among(const jobs::Selection& chosen) const {
    std::vector<const jobs::Job*> priced = chosen.jobs();
    std::erase_if(priced, [&](const jobs::Job* job) {
      return std::ranges::none_of(request_.prices.links, [&](const views::html::ProfileLink& link) {
        return link.covers(chosen.ledger(), *job);
      });
    });
    return chosen.narrowed_to(priced);
  }

  void add_logs(std::size_t index) {
    const formats::Contents& logs = inputs_[index];
    const bool only_priced = request_.pricing_logs == index;
    if (only_priced && request_.prices.bills.empty()) return;
    const jobs::Filter& filter = only_priced ? request_.prices.jobs : request_.jobs;
    const jobs::Selection chosen(*logs.jobs, filter);
    const jobs::Selection selection = only_priced ? priced_among(chosen) : chosen;
    views::html::JobsInput input{
        .name = name_of(index),
        .warnings = logs.warnings,
        .links = request_.prices.links,
        .filter = describe_filter(request_.anonymise ? without_names(filter) : filter, logs.jobs->calendar()),
        .since = filter.since,
        .until = filter.until};
    if (std::string note = views::accounting::left_out_note(selection.left_out()); !note.empty())
      input.warnings.insert(input.warnings.begin(), {std::move(note)});
    for (views::html::ProfileLink& link : input.links) link.rename(name_of(link.document()));

    std::string what = count_of(static_cast<double>(selection.jobs().size()), "job");
    if (const std::vector<std::string> users = users_of(selection); !users.empty())
      what += " of " + count_of(static_cast<double>(users.size()), "user");
    written_.documents.push_back(what +
                                 (request_.anonymise ? ", without their names" : ", with their names"));
    if (!request_.anonymise) return add_jobs(report_, selection, input);
    input.anonymised = true;
    const auto ledger = jobs::anonymised(selection);
    add_jobs(report_, jobs::Selection(*ledger, {.since = filter.since, .until = filter.until}), input);
  }

  const std::vector<formats::Contents>& inputs_;
  const ReportRequest& request_;
  Report report_;
  Written written_;
};

}  // namespace

Written write_report(const std::vector<formats::Contents>& inputs, const ReportRequest& request,
                     const std::string& path) {
  return PageWriter(inputs, request).write(path);
}

}  // namespace spent::analysis
