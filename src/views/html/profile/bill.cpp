#include "views/html/profile/bill.h"

#include "profile/prices.h"
#include "views/answer.h"

namespace spent::views::html {

Value bill_value(const profile::Profile& run, const BillInput& input) {
  constexpr std::size_t kListed = 15;
  if (input.terms.bill.knows_use() && run.find_metric(profile::kCoreHoursMetric) == nullptr) return {};
  const bool by_line = !run.symbols.ranges().empty();
  const pricing::Statement statement(run, input.terms,
                                     by_line ? profile::Grouping::line : profile::Grouping::function);
  std::vector<Finding> places;
  Value::Array hours;
  double listed = 0;
  for (const profile::Row& row : statement.rows()) {
    if (places.size() == kListed || row.self == 0) break;
    places.push_back(statement.place_of(row));
    hours.emplace_back(row.self);
    listed += row.self;
  }
  Value::Object bill = statement.to_value(listed);
  bill.insert(bill.end(),
              {{"places", to_value(places)}, {"placeHours", hours}, {"jobsDocument", input.jobs_document}});
  return bill;
}

}  // namespace spent::views::html
