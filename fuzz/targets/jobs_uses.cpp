#include "targets/uses.h"
#include "views/html/jobs/jobs_document.h"
#include "views/jobs/group_fields.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/screens.h"

namespace spent::fuzz {
namespace {

namespace accounting = views::accounting;

constexpr std::size_t kJobRows = 10;

void show_summary(const accounting::Screen& screen, const jobs::Selection& selection) {
  print_summary(screen, selection, kJobRows);
  print_own_summary(screen, selection, kJobRows);
}

void show_cards(const accounting::Screen& screen, const jobs::Selection& selection) {
  print_jobs(screen, selection);
}

void show_list(const accounting::Screen& screen, const jobs::Selection& selection) {
  show_table(screen.out, table_of(accounting::job_fields(selection), selection.jobs(), kJobRows));
  for (const jobs::Job* job : selection.jobs()) accounting::other_keys(selection.ledger(), *job);
}

void show_advice(const accounting::Screen& screen, const jobs::Selection& selection) {
  print_advice(screen, selection.ledger(), jobs::advise(selection), 0);
}

void show_dashboard(const accounting::Screen& screen, const jobs::Selection& selection) {
  views::html::Report report;
  add_jobs(report, selection, {.name = std::string(screen.name)});
  report.write(screen.out);
}

void show_groups(Output& out, const jobs::Selection& selection, jobs::GroupKey key) {
  std::vector<jobs::Group> groups = group_jobs(selection, {key});
  accounting::sort_groups(groups, {key});
  show_table(
      out, table_of(accounting::group_fields({key}, jobs::total_usage(selection), selection.ledger().site()),
                    groups, kJobRows));
}

}  // namespace

std::vector<Use> jobs_uses(const formats::Contents& contents, std::size_t choice) {
  std::vector<Use> uses;
  for (const auto show : {show_summary, show_cards, show_list, show_advice, show_dashboard}) {
    uses.emplace_back([&contents, show](Output& out) {
      show({out, {}, contents.name, contents.format}, jobs::Selection(*contents.jobs));
    });
  }
  const auto any_key = static_cast<jobs::GroupKey>(choice % jobs::kGroupKeyNames.size());
  for (const jobs::GroupKey key : {jobs::GroupKey::node, jobs::GroupKey::day, any_key}) {
    uses.emplace_back(
        [&contents, key](Output& out) { show_groups(out, jobs::Selection(*contents.jobs), key); });
  }
  return uses;
}

}  // namespace spent::fuzz
