#include <rapidcheck/gtest.h>

#include "dumps.h"
#include "jobs/statements.h"

namespace spent::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

RC_GTEST_PROP(StatementsOfAnyMonth, AddUpToTheHoursThatFellInIt, ()) {
  constexpr std::int64_t kApril = kMarchFirst + 31 * kDay;
  const std::vector<std::string> accounts = {"", "science", "physics", "optics", "art"};
  std::vector<Row> rows(*rc::gen::inRange(1, 30));
  std::map<std::string, double> billed;
  for (Row& row : rows) {
    row = {.id = std::to_string(&row - rows.data() + 1),
           .user = *rc::gen::element<std::string>("ann", "bob", "cho"),
           .account = *rc::gen::elementOf(accounts),
           .state = *rc::gen::element<std::string>("COMPLETED", "FAILED", "RUNNING"),
           .start = kMarchFirst + *rc::gen::resize(100, rc::gen::inRange(-20 * kDay, 35 * kDay)),
           .seconds = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(1, 30 * kDay)),
           .billing = *rc::gen::inRange(1, 100)};
    billed[row.account] +=
        row.billing * static_cast<double>(std::max<std::int64_t>(
                          0, std::min(row.start + row.seconds, kApril) - std::max(row.start, kMarchFirst)));
  }
  jobs::Site site{.terms = {.billing_hour = 0.07},
                  .parents = {{"physics", "science"}, {"optics", "physics"}}};
  const formats::Contents logs = load_text(dump_of(rows), {.time_zone = "UTC", .site = [&] { return site; }});
  const jobs::MonthsStatements all = statements_for(*logs.jobs, {kMarchFirst, kApril});
  const auto is_close = [](jobs::Sum sum, double expected) {
    return std::abs(sum.exact().value_or(0) - expected) <= 1e-9 * expected;
  };
  double seconds = 0;
  double cost = 0;
  for (const jobs::Statement& statement : all.statements) {
    RC_ASSERT(is_close(statement.own.billing_seconds, billed[statement.account]));
    if (statement.account == "science")
      RC_ASSERT(is_close(statement.with_children.billing_seconds,
                         billed["science"] + billed["physics"] + billed["optics"]));
    double of_users = 0;
    for (const jobs::NamedUsage& user : statement.users) of_users += *user.usage.cost.exact();
    RC_ASSERT(is_close(statement.own.cost, of_users));
    seconds += billed[statement.account];
    cost += of_users;
  }
  double expected = 0;
  for (const auto& [account, its_seconds] : billed) expected += its_seconds;
  RC_ASSERT(seconds == expected);
  RC_ASSERT(is_close(all.total.cost, cost));
  RC_ASSERT(is_close(all.total.cost, expected / kHour * 0.07));
}

class Statements : public WithDump {
 protected:
  Ran write(const std::vector<Row>& rows, const std::string& site = "") const {
    return shell("spent statements --month 2026-03 -o " + folder + " " + files(rows, site));
  }
  std::string file(const std::string& name) const { return read_file(folder + "/" + name); }

  const std::string folder = scratch.path() / "out";
};

TEST_F(Statements, EachHoldsItsOwnAccountAlone) {
  const std::vector<Row> rows =
      daily({.user = "ann", .account = "physics", .name = "lattice", .seconds = 10 * kHour, .cores = 16}, 5) +
      daily({.user = "bob", .account = "art", .name = "render", .cores = 4, .busy_cores = 4}, 2, 10) +
      daily({.account = "physics", .start = kMarchFirst - 27 * kDay, .seconds = 10 * kHour, .cores = 40}, 1,
            20) +
      daily({.user = "cho",
             .account = "physics",
             .state = "RUNNING",
             .start = kMarchFirst + 31 * kDay - 2 * kHour,
             .seconds = 9 * kHour,
             .cores = 100},
            1, 30);
  ASSERT_EQ(
      write(rows,
            "{currency: EUR, core_hour: 0.1, accounts: {physics: {budget: {cost: 500, since: 2026-02}}}}")
          .status,
      0);
  EXPECT_THAT(
      file("physics-2026-03.html"),
      AllOf(HasSubstr(">100.00 EUR<"), HasSubstr("+150.0% on the month before: February had 40.00 EUR"),
            HasSubstr("includes 20.00 EUR of 1 job that had not ended"),
            HasSubstr("360.00 EUR left of the budget of 500.00 EUR"),
            HasSubstr("lattice holds 16 cores and keeps one busy"), Not(HasSubstr("bob")),
            Not(HasSubstr("render"))));
  EXPECT_THAT(file("art-2026-03.html"), AllOf(HasSubstr(">0.80 EUR<"), Not(HasSubstr("ann")),
                                              Not(HasSubstr("physics")), Not(HasSubstr("lattice"))));
  EXPECT_THAT(file("ann-2026-03.txt"),
              AllOf(HasSubstr("750 of the 800 core-hours"), HasSubstr("\n#SBATCH --cpus-per-task=1\n"),
                    Not(HasSubstr("cho"))));
  EXPECT_FALSE(std::filesystem::exists(folder + "/bob-2026-03.txt"));
  EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all);
}

TEST_F(Statements, ALongRunDoesNotPassForTheMonthBefore) {
  write({{.start = kMarchFirst - kDay, .seconds = 2 * kDay}});
  EXPECT_THAT(file("lab-2026-03.html"), HasSubstr("The change from February is unknown"));
}

TEST_F(Statements, NamesStayTextAndInTheFolder) {
  write({{.user = "<b>", .account = "../<i>"}});
  EXPECT_THAT(file("%2E.%2F%3Ci%3E-2026-03.html"),
              AllOf(HasSubstr("<h1>../&lt;i&gt;</h1>"), HasSubstr("<td>&lt;b&gt;</td>")));
}

TEST_F(Statements, ReplaceOnlyEarlierOnes) {
  EXPECT_EQ(write({{}}).status, 0);
  EXPECT_EQ(write({{}}).status, 0);
  scratch.write("out/lab-2026-03.html", "my own");
  EXPECT_NE(write({{}}).status, 0);
  EXPECT_EQ(file("lab-2026-03.html"), "my own");
}

}  // namespace
}  // namespace spent::test
