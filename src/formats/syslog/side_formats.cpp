#include "formats/syslog/side_formats.h"

#include <algorithm>
#include <cctype>

#include "base/scan.h"
#include "formats/syslog/torque_values.h"

namespace spent::formats::syslog {
namespace {

/// The text before `mark`, which is consumed too; nothing, and no change, without one.
std::optional<std::string_view> take_before(std::string_view& text, std::string_view mark) {
  const std::size_t end = text.find(mark);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view before = text.substr(0, end);
  text.remove_prefix(end + mark.size());
  return before;
}

std::optional<bool> parse_yes_or_no(std::string_view text) {
  const auto is = [&](std::string_view word) {
    return std::ranges::equal(text, word, [](unsigned char a, char b) { return std::tolower(a) == b; });
  };
  if (is("yes") || is("no")) return is("yes");
  return std::nullopt;
}

void write_lmod_job(std::string_view id, JsonLines& out) {
  if (const auto slurm = parse_integer(id); slurm || id.empty()) {
    out.number(slurm);
  } else {
    write_job_name(id, out);
  }
}

bool write_lmod_load(std::string_view text, JsonLines& out) {
  const auto by_user = parse_yes_or_no(take_before(text, ", module=").value_or(""));
  auto module = take_before(text, ", fn=");
  if (!by_user || !module) return false;
  out.key("userload").flag(*by_user);
  out.key("module").begin_object();
  const bool versioned = contains(*module, "/");
  out.key("name").text(take_until(*module, '/'));
  versioned ? out.key("version").text(*module) : out.key("version").null();
  out.end_object();
  out.key("filename").text(text);
  return true;
}

bool write_lmod_command(std::string_view text, JsonLines& out) {
  const auto command = take_before(text, ", args=");
  if (!command) return false;
  out.key("command").text(*command);
  out.key("arguments").text(text);
  return true;
}

/// Without the `[ 1234.567890] ` that the kernel may put first.
std::string_view past_uptime(std::string_view body) {
  if (body.starts_with('[')) take_until(body, ']');
  return trim_left(body);
}

/// The packet's own headers; an ICMP error goes on to quote another packet, in brackets.
struct Packet {
  std::string_view in, out, mac, source, destination, protocol, source_port, destination_port;

  explicit Packet(std::string_view text) {
    for (std::string_view word = take_word(text); !word.empty() && word[0] != '['; word = take_word(text)) {
      const std::string_view key = take_until(word, '=');
      if (key == "IN") in = word;
      if (key == "OUT") out = word;
      if (key == "MAC") mac = word;
      if (key == "SRC") source = word;
      if (key == "DST") destination = word;
      if (key == "PROTO") protocol = word;
      if (key == "SPT") source_port = word;
      if (key == "DPT") destination_port = word;
    }
  }
};

}  // namespace

bool is_lmod(std::string_view body) { return body.starts_with("username="); }

bool write_lmod(std::string_view body, JsonLines& out) {
  take_prefix(body, "username=");
  const auto user = take_before(body, ", cluster=");
  const auto cluster = take_before(body, ", jobid=");
  const auto job = take_before(body, ", ");
  if (!user || !cluster || !job) return false;
  out.begin_object().key("info").begin_object();
  out.key("username").text(*user);
  out.key("cluster").text(*cluster);
  write_lmod_job(*job, out.key("jobid"));
  out.end_object();
  const bool read = take_prefix(body, "userload=")
                        ? write_lmod_load(body, out)
                        : take_prefix(body, "cmd=") && write_lmod_command(body, out);
  out.end_object();
  return read;
}

bool is_snoopy(std::string_view body) { return body.starts_with("[uid:"); }

bool write_snoopy(std::string_view body, std::optional<std::uint64_t> process, JsonLines& out) {
  take_prefix(body, "[uid:");
  const auto uid = take_integer(body);
  std::string_view user = take_before(body, " sid:").value_or("?");
  if (!uid || (!user.empty() && !take_prefix(user, " username:"))) return false;
  const auto session = parse_integer(take_before(body, " tty:").value_or(""));
  const auto terminal = take_before(body, " cwd:");
  const auto folder = take_before(body, " filename:");
  const auto executable = take_before(body, "]:");
  if (!session || !terminal || !folder || !executable) return false;
  out.begin_object();
  out.key("pid").number(process);
  out.key("uid").number(uid);
  out.key("username").text_or_null(user);
  out.key("sid").number(session);
  out.key("tty").text(*terminal);
  out.key("cwd").text(*folder);
  out.key("executable").text(*executable);
  out.key("command").text(trim_left(body));
  out.end_object();
  return true;
}

bool is_shorewall(std::string_view body) { return past_uptime(body).starts_with("Shorewall:"); }

bool write_shorewall(std::string_view body, JsonLines& out) {
  body = past_uptime(body);
  take_prefix(body, "Shorewall:");
  const auto rule = take_before(body, ":");
  const auto target = take_before(body, ":");
  const Packet packet(body);
  if (!rule || !target || packet.source.empty() || packet.destination.empty() || packet.protocol.empty()) {
    return false;
  }
  out.begin_object();
  out.key("fwrule").text(*rule);
  out.key("fwtarget").text(*target);
  out.key("fwin").text(packet.in);
  if (!packet.out.empty()) out.key("fwout").text(packet.out);
  if (!packet.mac.empty()) out.key("fwmac").text(packet.mac);
  out.key("fwsrc").text(packet.source);
  out.key("fwdst").text(packet.destination);
  out.key("fwproto").text(packet.protocol);
  if (const auto port = parse_integer<std::uint16_t>(packet.source_port)) out.key("fwspt").number(port);
  if (const auto port = parse_integer<std::uint16_t>(packet.destination_port)) out.key("fwdpt").number(port);
  out.end_object();
  return true;
}

}  // namespace spent::formats::syslog
