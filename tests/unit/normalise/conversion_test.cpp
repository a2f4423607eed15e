#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/json_reader.h"
#include "base/text.h"
#include "formats/syslog/normaliser.h"
#include "support/support.h"

namespace spent::formats::syslog {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Empty if the line fails.
std::string converted(std::string_view line, const OutputFields& fields = {}) {
  JsonLines out;
  if (Normaliser(fields).convert(line, out)) out.end_line();
  return std::string(out.bytes());
}

std::string record(char type, const std::string& text, const std::string& id = "7.srv.alpha.example") {
  return std::string("03/01/2024 10:00:00;") + type + ";" + id + ";" + text;
}

Value torque(const std::string& line) { return parse_json(converted(line))["torque"]; }
Value ended(const std::string& more) {
  return torque(record('E', "user=ann start=5 end=9 Exit_status=0 " + more));
}

const std::string kQueued = record('Q', "queue=batch");
const std::string kExit = record(
    'E',
    "user=ann group=bio jobname=fold queue=long ctime=100 qtime=101 etime=102 start=110 owner=ann@login "
    "exec_host=n2/5+n1/7,2-3 Resource_List.nodes=1:ppn=3+n2 Resource_List.nodect=2 Resource_List.vmem=3gb "
    "Resource_List.walltime=1:02:03:04 session=44 end=200 Exit_status=-11 resources_used.cput=90:30 "
    "resources_used.mem=2kb resources_used.vmem=3kb resources_used.walltime=00:01:30",
    "46-7.srv.alpha.example");

TEST(Conversion, WritesAnExitKeyForKeyInOrder) {
  EXPECT_EQ(
      converted(kExit),
      R"({"message":"torque: )" + kExit +
          R"(","syslog_abspri":null,"syslog_version":null,"program":"torque","@source_host":null,)"
          R"("torque":{"torqueDatestamp":"03/01/2024 10:00:00",)"
          R"("name":{"number":46,"arrayId":7,"master":"srv","cluster":"alpha"},"user":"ann","group":"bio",)"
          R"("account":null,"jobname":"fold","queue":"long","startCount":null,"owner":"ann@login",)"
          R"("session":44,"times":{"ctime":100,"qtime":101,"etime":102,"startTime":110,"endTime":200},)"
          R"("execHost":[{"name":"n1","cores":[2,3,7]},{"name":"n2","cores":[5]}],)"
          R"("resourceRequest":{"mem":null,"advres":null,"naccesspolicy":null,"ncpus":null,"cputime":null,)"
          R"("prologue":null,"epilogue":null,"neednodes":null,"nice":null,"nodeCount":2,)"
          R"("nodes":[{"number":1,"ppn":3},{"name":"n2","ppn":null}],"select":null,"qos":null,"other":null,)"
          R"("feature":null,"host":null,"procs":null,"nodeset":null,"tpn":null,"pmem":null,)"
          R"("vmem":3221225472,"pvmem":null,"mppmem":null,"walltime":93784},)"
          R"("resourceUsage":{"cputime":5430,"energy":null,"mem":2048,"vmem":3072,"walltime":90},)"
          R"("totalExecutionSlots":4,"uniqueNodeCount":2,"exitStatus":-11,)"
          R"("torqueEntryType":"TorqueExitEntry"}})"
          "\n");
}

TEST(Conversion, GivesEachTypeOfRecordItsKeys) {
  const auto tail = [](char type, const std::string& text) {
    const std::string json = converted(record(type, text));
    return json.substr(json.find("\"alpha\"},") + 9);
  };
  EXPECT_EQ(tail('A', ""), "\"torqueEntryType\":\"TorqueAbortEntry\"}}\n");
  EXPECT_EQ(tail('R', ""), "\"torqueEntryType\":\"TorqueRerunEntry\"}}\n");
  EXPECT_EQ(tail('D', "requestor=ann@login"),
            R"("requestor":{"user":"ann","whence":"login"},"torqueEntryType":"TorqueDeleteEntry"}})"
            "\n");
  EXPECT_EQ(tail('C', "Checkpointed and held"),
            R"("text":"Checkpointed and held","torqueEntryType":"TorqueCheckpointEntry"}})"
            "\n");
  EXPECT_THAT(tail('T', "Restart from checkpoint"), HasSubstr("TorqueRestartEntry"));
  EXPECT_EQ(tail('M', "destination=q@b"),
            R"("extra":{"destination":"q@b"},"recordType":"M","torqueEntryType":"TorqueOtherEntry"}})"
            "\n");
  EXPECT_THAT(tail('S', "user=ann start=5"), Not(HasSubstr("startCount")));
  EXPECT_THAT(tail('S', "user=ann start=5"), Not(HasSubstr("resourceUsage")));
  EXPECT_THAT(tail('S', "user=ann start_count=2"), HasSubstr("\"startCount\":2"));
  EXPECT_THAT(tail('Q', "user=ann queue=q Resource_List.ncpus=2"), HasSubstr("\"ncpus\":2"));
  EXPECT_THAT(tail('z', "resources_used.cput=00:01:00"), HasSubstr(R"("resourceUsage":{"cputime":60)"));
}

TEST(Conversion, ReadsShortAndForeignIds) {
  const auto name = [](const std::string& id) { return torque(record('A', "", id))["name"]; };
  EXPECT_EQ(name("12"), parse_json(R"({"number":12,"arrayId":null,"master":null,"cluster":null})"));
  EXPECT_EQ(name("12[].pbs"), parse_json(R"({"number":12,"arrayId":null,"master":"pbs","cluster":null})"));
  EXPECT_EQ(name("R3.pbs"),
            parse_json(R"({"number":null,"arrayId":null,"master":"pbs","cluster":null,"id":"R3.pbs"})"));
}

TEST(Conversion, ReadsAPbsRerun) {
  const Value run = torque(record(
      'R',
      "user=ann account=\"two words\" start=5 exec_host=a/0*0+a/1*2 exec_vnode=(a:ncpus=4)+(a:ncpus=2) "
      "Resource_List.ngpus=1 Resource_List.mem=2kw end=9 Exit_status=-11 resources_used.cpupercent=98"));
  EXPECT_EQ(run["account"], Value("two words"));
  EXPECT_EQ(run["execHost"], parse_json(R"([{"name":"a","cores":[0,1],"cpus":2}])"));
  EXPECT_EQ(run["totalExecutionSlots"], Value(6));
  EXPECT_EQ(run["uniqueNodeCount"], Value(1));
  EXPECT_EQ(run["resourceRequest"]["mem"], Value(2 * 1024 * 8));
  EXPECT_EQ(run["resourceRequest"]["ngpus"], Value("1"));
  EXPECT_EQ(run["resourceUsage"]["cpupercent"], Value("98"));
  EXPECT_EQ(run["extra"], parse_json(R"x({"exec_vnode":"(a:ncpus=4)+(a:ncpus=2)"})x"));
  EXPECT_EQ(run["torqueEntryType"], Value("TorqueRerunEntry"));
  EXPECT_EQ(ended("owner=ann@login Resource_List.mem=2kw")["resourceRequest"]["mem"], Value(2 * 1024 * 4));
}

TEST(Conversion, AddsToNodeRequests) {
  EXPECT_EQ(ended("Resource_List.nodes=2:ppn=4:gpus=1:ib:big")["resourceRequest"]["nodes"],
            parse_json(R"([{"number":2,"ppn":4,"gpus":1,"properties":["ib","big"]}])"));
}

TEST(Conversion, CopiesLoggedCounts) {
  const Value run = ended("exec_host=a/0+b/0+a/1+b/1 total_execution_slots=9 unique_node_count=4");
  EXPECT_EQ(run["totalExecutionSlots"], Value(9));
  EXPECT_EQ(run["uniqueNodeCount"], Value(4));
  EXPECT_TRUE(ended("")["totalExecutionSlots"].is_null());
}

TEST(Conversion, KeepsWhatItCannotPlaceAsText) {
  const Value run =
      ended("Resource_List.mem=lots exec_host=a/0-4000000000 Resource_List.cputime=3 k=1 k=2 user=bob");
  EXPECT_TRUE(run["resourceRequest"]["mem"].is_null());
  EXPECT_TRUE(run["execHost"].is_null());
  EXPECT_TRUE(run["totalExecutionSlots"].is_null());
  EXPECT_EQ(run["user"], Value("ann"));
  EXPECT_EQ(run["extra"], parse_json(R"({"exec_host":"a/0-4000000000","Resource_List.mem":"lots",
                                         "Resource_List.cputime":"3","k":"1"})"));
}

TEST(Conversion, RefusesWhatIsNoWholeMessage) {
  for (const std::string& line :
       {std::string(), std::string("42"), record('E', "user=ann start=5 end=9"),
        record('R', "user=ann start=5"), record('E', "user=ann start=5 end=9 Exit_status=-"),
        record('Q', "queue=a", ""), std::string("{}"), "{\"msg\":\"" + kQueued + "\"",
        "{\"msg\":\"" + kQueued + "\"} x", "{\"$!\":{\"msg\":\"" + kQueued + "\"}}",
        "{\"msg\":\"" + kQueued + "\"}" + '\0' + "x", "{\"a\":" + std::string(100'000, '['),
        "sudo grep " + kQueued,
        std::string("lmod:: username=a, cluster=c, jobid=1, userload=maybe, module=m/1, fn=f"),
        std::string("sshd: username=a, cluster=c, jobid=1, cmd=x, args=y"),
        std::string("snoopy[1]:: [uid:0 sid:1 tty:t cwd:/"),
        std::string("kernel: Shorewall:a:DROP:IN=e SRC=1")}) {
    EXPECT_EQ(converted(line), "") << excerpt(line);
  }
}

TEST(Conversion, FindsTheSameRecordInEveryWrapping) {
  for (const std::string& line :
       {" " + kQueued + " \r", "torque: " + kQueued, "20240301:" + kQueued,
        "<133>1 2024-03-01T10:00:00Z h torque - torque: " + kQueued,
        "<133>1 2024-03-01T10:00:00Z h torque - - - " + kQueued, "Mar  1 10:00:00 h torque: " + kQueued,
        R"({"msg":")" + kQueued + R"(","app-name":"torque"})",
        R"({"msg":"torque: )" + kQueued + R"(","app-name":"torque"})"}) {
    const Value json = parse_json(converted(line));
    EXPECT_EQ(json["message"], Value("torque: " + kQueued)) << line;
    EXPECT_EQ(json["torque"], torque(kQueued)) << line;
  }
}

TEST(Conversion, ReadsRsyslogsJson) {
  const std::string line =
      R"({ "msg": " [uid:5 sid:6 tty:\/dev\/pts\/1 cwd:\/my files filename:\/bin\/ls]: ls \"a\"", "pri": "86", )"
      R"("hostname": "h", "fromhost-ip": "192.0.2.1", "app-name": "snoopy", "procid": "77", "uuid": null, )"
      R"("$!": { "hostname": "inner" } })";
  const Value json = parse_json(converted(line));
  EXPECT_EQ(json["syslog_abspri"], Value(86));
  EXPECT_TRUE(json["syslog_version"].is_null());
  EXPECT_EQ(json["@source_host"], Value("h"));
  EXPECT_EQ(json["snoopy"], parse_json(R"({"pid":77,"uid":5,"username":null,"sid":6,"tty":"/dev/pts/1",
                                           "cwd":"/my files","executable":"/bin/ls","command":"ls \"a\""})"));
  EXPECT_THAT(converted(line, parse_config("fields: [[ip, fromhost_ip]]", "c").fields),
              testing::EndsWith("},\"ip\":\"192.0.2.1\"}\n"));
  EXPECT_THAT(converted(R"({"pri":13,"version":1,"msg":")" + kQueued + "\"}"),
              HasSubstr(R"("syslog_abspri":13,"syslog_version":1,)"));
}

TEST(Conversion, ReadsTheSideFormatsThatHnormaliseCut) {
  EXPECT_EQ(
      parse_json(converted("lmod: username=a, cluster=c, jobid=, cmd=load, args=R gcc"))["lmod"]["arguments"],
      Value("R gcc"));
  EXPECT_EQ(
      parse_json(converted("kernel: [ 12.5] Shorewall:a2b:DROP:IN=e0 OUT=e1 MAC=0a:0b SRC=192.0.2.1 "
                           "DST=192.0.2.2 PROTO=ICMP [SRC=192.0.2.9 PROTO=UDP SPT=1 DPT=2 ]"))["shorewall"],
      parse_json(R"({"fwrule":"a2b","fwtarget":"DROP","fwin":"e0","fwout":"e1","fwmac":"0a:0b",
                           "fwsrc":"192.0.2.1","fwdst":"192.0.2.2","fwproto":"ICMP"})"));
}

TEST(Conversion, FindsSnoopysProcessInTheSyslogTag) {
  // What today's rsyslog makes of hnormalise's template.
  const std::string line =
      "<86>1 2024-03-01T10:00:00Z h snoopy[5]: - snoopy:  [uid:0 sid:1 tty:t cwd:/ filename:f]: ls";
  EXPECT_EQ(parse_json(converted(line))["snoopy"]["pid"], Value(5));
}

TEST(Conversion, MendsAndEscapesText) {
  EXPECT_EQ(ended("jobname=caf\xe9\\\"\x01\t/x")["jobname"], Value("café\\\"\x01\t/x"));
}

TEST(Conversion, FindsAByteToEscapeAtAnyPlace) {
  for (std::size_t size = 1; size < 50; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      for (const char special : {'"', '\\', '\n', '\xe9'}) {
        std::string text(size, 'a');
        text[at] = special;
        JsonLines out;
        out.text(text);
        out.end_line();
        ASSERT_EQ(parse_json(out.bytes()), Value(to_utf8(text)));
      }
    }
  }
}

TEST(Config, NamesTheLineOfAFault) {
  const auto fault = [](const std::string& yaml) {
    return test::error_of([&] { parse_config(yaml, "c.yaml"); });
  };
  EXPECT_THAT(fault("logging:\n  frequency: often\n"), HasSubstr("c.yaml:2: logging.frequency"));
  EXPECT_THAT(fault("fields:\n- [a, msg]\n- [b]\n"), HasSubstr("c.yaml:3: fields must be a list of pairs"));
  EXPECT_THAT(fault("fields:\n- [a, msg]\n- [a, pri]\n"), HasSubstr("twice"));
  EXPECT_THAT(fault("fields: [\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(fault("just words"), HasSubstr("sections"));
  EXPECT_EQ(parse_config("", "c.yaml").frequency, 100'000U);
}

RC_GTEST_PROP(Conversion, DamageGivesValidJsonOrNothingAndLeavesNoTrace, ()) {
  static Normaliser used;
  std::string line = *rc::gen::element(
      kExit, "<1>1 2024-03-01T10:00:00Z h t - torque: " + kExit, R"({"app-name":"t","msg":")" + kExit + "\"}",
      "lmod:: username=a, cluster=c, jobid=1.s, userload=no, module=m/1, fn=f",
      "snoopy[1]:: [uid:0 sid:1 tty:t cwd:/ filename:f]: ls",
      "Shorewall:a:b:IN=e SRC=1 DST=2 PROTO=TCP SPT=1");
  for (int edits = *rc::gen::inRange(0, 4); edits > 0; --edits) {
    const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, line.size() + 1));
    line.replace(at, *rc::gen::inRange<std::size_t>(0, 9),
                 *rc::gen::resize(8, rc::gen::arbitrary<std::string>()));
  }
  JsonLines out;
  if (used.convert(line, out)) {
    out.end_line();
    RC_ASSERT(is_utf8(out.bytes()));
    RC_ASSERT(parse_json(out.bytes())["message"].text() != nullptr);
    RC_ASSERT(out.bytes().find('\n') == out.size() - 1);
  }
  RC_ASSERT(out.bytes() == converted(line));
}

}  // namespace
}  // namespace spent::formats::syslog
