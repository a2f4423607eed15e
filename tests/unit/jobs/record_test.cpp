#include "formats/accounting/record.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "formats/accounting/job_id.h"
#include "formats/accounting/quantities.h"
#include "formats/accounting/resources.h"
#include "formats/accounting/run_fields.h"
#include "formats/accounting/syslog.h"

namespace spent::formats::accounting {
namespace {

using testing::ElementsAre;

std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> found;
  Fields fields(text);
  for (Field field; fields.next(field);)
    found.push_back(std::string(field.key) + "→" + std::string(field.value));
  return found;
}

TEST(Record, SplitsAtTheFirstThreeSemicolons) {
  const auto record = parse_record("03/01/2026 10:00:00;E;7.srv;jobname=a;b  ");
  ASSERT_TRUE(record);
  EXPECT_EQ(record->stamp, "03/01/2026 10:00:00");
  EXPECT_EQ(record->type, 'E');
  EXPECT_EQ(record->id, "7.srv");
  EXPECT_EQ(record->text, "jobname=a;b");
  EXPECT_EQ(parse_record("03/01/2026 10:00:00;R;7.srv;")->text, "");
  EXPECT_FALSE(parse_record("03/01/2026 10:00:00;R;7.srv"));
  for (std::size_t at = 0; at < 19; ++at) {
    for (const char wrong : {'x', '.', ';', '\xb0'}) {
      std::string line = "03/01/2026 10:00:00;R;7.srv;";
      line[at] = wrong;
      EXPECT_FALSE(parse_record(line)) << line;
    }
  }
}

TEST(Record, IsFoundAfterAPrefix) {
  EXPECT_EQ(find_record("logs;old/20260301:03/01/2026 10:00:00;Q;7;queue=a")->id, "7");
  EXPECT_EQ(find_record("torque: 03/01/2026 10:00:00;Q;8;queue=a")->id, "8");
  EXPECT_FALSE(find_record("session=3003/01/2026 10:00:00;Q;8;queue=a"));
}

TEST(Fields, WordsWithoutAKeyContinueTheValue) {
  EXPECT_THAT(fields_of("plain words a=two  words  b= c=x=y 1=2"),
              ElementsAre("a→two  words", "b→", "c→x=y 1=2"));
  EXPECT_THAT(fields_of("r=-L tasks=1:lprocs=2 -L tasks=3 end=4"),
              ElementsAre("r→-L tasks=1:lprocs=2 -L tasks=3", "end→4"));
}

TEST(Fields, QuotesCloseOnlyBeforeASpace) {
  EXPECT_THAT(fields_of(R"(a="x; q=1" b='say "hi" end=1' c="d"e" f="open g=1)"),
              ElementsAre("a→x; q=1", R"(b→say "hi" end=1)", R"(c→d"e)", R"(f→"open)", "g→1"));
}

RC_GTEST_PROP(Fields, StayInsideAnyText, ()) {
  const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab= \"'-L")));
  Fields fields(text);
  for (Field field; fields.next(field);) {
    RC_ASSERT(!field.key.empty());
    RC_ASSERT(field.key.size() + 1 + field.value.size() <= text.size());
  }
}

// What a reader has seen before depends on the number of threads, so it must not show.
RC_GTEST_PROP(RunFields, DoNotDependOnTheRecordsBefore, ()) {
  const auto word = rc::gen::element<std::string>(
      "user=a", "user=", "end=1", "end='2", "3'", "tasks=2", "-L", "", "more", "Resource_Request_2.0=-L",
      "site=x", "owner=o", "exec_vnode=(n)", "a_key_that_is_longer_than_a_prefix_holds=1");
  const auto summary = [](RunFieldReader& reader, const std::string& text) {
    std::string other;
    const RunFields fields = reader.read(text, other);
    return fmt::format("{}|{}|{}|{}|{}|{}|{}", fields.user, fields.end, fields.task_request,
                       fields.exec_vnode, fields.repeats_a_key, fields.dialect == Dialect::pbs, other);
  };
  RunFieldReader seasoned;
  for (int record = 0; record < 40; ++record) {
    std::string text;
    for (const std::string& each : *rc::gen::container<std::vector<std::string>>(8, word)) text += " " + each;
    RunFieldReader fresh;
    const std::string trimmed(trim(text));
    RC_ASSERT(summary(seasoned, trimmed) == summary(fresh, trimmed));
  }
}

TEST(Quantities, Durations) {
  EXPECT_EQ(parse_duration("12722"), 12722);
  EXPECT_EQ(parse_duration("90:30"), 5430);
  EXPECT_EQ(parse_duration("4999:59:59"), 17999999);
  EXPECT_EQ(parse_duration("1:00:00:30"), 86430);
  EXPECT_EQ(parse_duration("1-02:03:04"), 93784);
  EXPECT_EQ(parse_duration("04:11.125"), 251.125);
  for (const char* bad : {"", "1:", ":1", "1:2:3:4:5", "1-2", "-1", "UNLIMITED", "1.", "00:10+"}) {
    EXPECT_FALSE(parse_duration(bad)) << bad;
  }
}

TEST(Quantities, Sizes) {
  EXPECT_FALSE(parse_size("18446744073709551617", Dialect::pbs));
  EXPECT_EQ(parse_size("30", Dialect::pbs), 30U);
  EXPECT_EQ(parse_size("2GB", Dialect::torque), 2147483648U);
  EXPECT_EQ(parse_size("256mw", Dialect::torque), 1073741824U);
  EXPECT_EQ(parse_size("256mw", Dialect::pbs), 2147483648U);
  EXPECT_EQ(parse_size("1.5M", Dialect::torque), 1572864U);
  for (const char* bad : {"", "kb", "1xb", "99999eb", "-1kb"})
    EXPECT_FALSE(parse_size(bad, Dialect::pbs)) << bad;
}

TEST(JobId, ArraysAndServers) {
  EXPECT_EQ(parse_job_id("12[7].batch-1.org")->element, 7U);
  EXPECT_EQ(parse_job_id("12-7.srv")->element, 7U);
  EXPECT_FALSE(parse_job_id("12.batch-1.org")->element);
  EXPECT_EQ(parse_job_id("12[].srv")->number, 12U);
  EXPECT_FALSE(parse_job_id("R12.srv"));
}

TEST(Resources, NodeRequests) {
  std::string_view list = "2:ppn=4:gpus=1:ib+7a01#excl";
  const NodeRequest first = take_node_request(list);
  EXPECT_EQ(first.count, 2U);
  EXPECT_EQ(first.ppn, 4U);
  EXPECT_EQ(first.gpus, 1U);
  const NodeRequest second = take_node_request(list);
  EXPECT_EQ(second.host, "7a01");
  EXPECT_FALSE(second.ppn);
  EXPECT_EQ(list, "");
}

TEST(Resources, SlotsAreIndicesNotCounts) {
  std::string_view list = "n1/0-1,5,11+n2/3+n3/0*4+n4+n5/3-1";
  for (const std::uint64_t cores : {4, 1, 4, 1}) EXPECT_EQ(count_cores(take_host_slots(list)), cores);
  EXPECT_FALSE(count_cores(take_host_slots(list)));
}

TEST(Resources, Chunks) {
  std::string_view select = "2:ncpus=4:mem=8gb+ncpus=1";
  EXPECT_EQ(take_select_chunk(select).memory, "8gb");
  EXPECT_EQ(take_select_chunk(select).count, 1U);
  std::string_view vnodes = "(n1[0]:ncpus=12:ngpus=1+n1[1]:ncpus=10)";
  EXPECT_EQ(take_vnode(vnodes).vnode, "n1[0]");
  EXPECT_EQ(take_vnode(vnodes).cpus, 10U);
  std::string_view tasks = "-L tasks=3:lprocs=2:memory=512mb";
  EXPECT_EQ(take_task_request(tasks).count, 3U);
}

TEST(Syslog, HeadersOfEachKind) {
  const auto legacy = parse_syslog("<133>1 2026-03-01T10:00:00.5+01:00 head torque - torque: text ");
  ASSERT_TRUE(legacy);
  EXPECT_EQ(legacy->priority, 133U);
  EXPECT_EQ(legacy->version, 1U);
  EXPECT_EQ(legacy->host, "head");
  EXPECT_EQ(legacy->message, "torque: text");
  EXPECT_FALSE(parse_syslog("<13>2026-03-01T10:00:00Z head tag - text")->version);
  EXPECT_EQ(parse_syslog("Mar  1 10:00:00 head pbs[7]: text")->tag, "pbs[7]:");
  EXPECT_FALSE(parse_syslog("not a syslog line"));
}

}  // namespace
}  // namespace spent::formats::accounting
