#include "jobs/anonymise.h"

#include <string>
#include <vector>

namespace spent::jobs {
namespace {

class Pseudonyms {
 public:
  Pseudonyms(const Ledger& ledger, std::string_view prefix)
      : prefix_(prefix), numbers_(ledger.name_count()) {}

  std::string operator()(Name name) {
    if (name == Name::unknown) return {};
    std::uint32_t& number = numbers_[static_cast<std::size_t>(name)];
    if (number == 0) number = ++given_;
    return prefix_ + std::to_string(number);
  }

 private:
  std::string prefix_;
  std::vector<std::uint32_t> numbers_;
  std::uint32_t given_ = 0;
};

}  // namespace

std::unique_ptr<Ledger> anonymised(const Selection& selection) {
  const Ledger& ledger = selection.ledger();
  auto copy = std::make_unique<Ledger>(ledger.calendar(), ledger.site());
  copy->rejected = ledger.rejected;
  Pseudonyms user(ledger, "user");
  Pseudonyms group(ledger, "group");
  Pseudonyms account(ledger, "account");
  Pseudonyms name(ledger, "job");
  for (const Job* job : selection.jobs()) {
    Job renamed = *job;
    renamed.last_step = std::nullopt;
    copy->name(renamed, {.id = ledger.id_of(*job),
                         .cluster = ledger.text(job->cluster),
                         .user = user(job->user),
                         .group = group(job->group),
                         .account = account(job->account),
                         .queue = ledger.text(job->queue),
                         .name = name(job->name),
                         .gpu_type = ledger.text(job->gpu_type)});
    copy->add(renamed);
  }
  copy->set_tariff();
  return copy;
}

}  // namespace spent::jobs
