#include "formats/syslog/envelope.h"

#include <rapidjson/reader.h>

#include <algorithm>

#include "base/scan.h"
#include "formats/accounting/record.h"
#include "formats/accounting/syslog.h"

namespace spent::formats::syslog {
namespace {

constexpr std::array<std::string_view, static_cast<std::size_t>(Property::unknown)> kPropertyNames = {
    "msg",         "timereported",     "hostname",       "syslogtag",
    "inputname",   "fromhost",         "fromhost_ip",    "pri",
    "version",     "syslogfacility",   "syslogseverity", "timegenerated",
    "programname", "protocol_version", "app_name",       "procid"};

/// `torque:`, `lmod::` or `snoopy[12]::`, if the message opens with such a word.
std::string_view take_tag(std::string_view& message) {
  std::string_view rest = message;
  const std::string_view word = take_word(rest);
  if (!word.ends_with(':')) return {};
  message = rest;
  return word;
}

/// The 12 of `snoopy[12]:`.
std::optional<std::uint64_t> process_in(std::string_view tag) {
  take_until(tag, '[');
  return take_integer(tag);
}

}  // namespace

Property property_named(std::string_view name) {
  const auto same = [](char given, char known) { return (given == '-' ? '_' : given) == known; };
  const auto* const found = std::ranges::find_if(
      kPropertyNames, [&](std::string_view known) { return std::ranges::equal(name, known, same); });
  return static_cast<Property>(found - kPropertyNames.begin());
}

/// Keeps the outermost object's strings, and its numbers as text.
class Envelope::JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
 public:
  explicit JsonHandler(Envelope& envelope) : envelope_(envelope) {}

  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (depth_ == 1) property_ = property_named({text, size});
    return true;
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (depth_ == 1 && property_ != Property::unknown) envelope_.at(property_) = {text, size};
    return true;
  }
  bool StartObject() { return ++depth_ <= kDeepest; }
  bool StartArray() { return StartObject(); }
  bool EndObject(rapidjson::SizeType /*count*/) { return --depth_ >= 0; }
  bool EndArray(rapidjson::SizeType count) { return EndObject(count); }

 private:
  static constexpr int kDeepest = 200;

  Envelope& envelope_;
  Property property_ = Property::unknown;
  int depth_ = 0;
};

bool Envelope::open(std::string_view line) {
  text_.fill({});
  priority_ = version_ = std::nullopt;
  line = trim(line);
  take_prefix(line, "\xef\xbb\xbf");  // Left in the middle of a stream by joining files.
  if (line.starts_with('{')) return open_json(line);
  open_text(line);
  return true;
}

bool Envelope::open_json(std::string_view line) {
  constexpr unsigned kFlags =
      rapidjson::kParseInsituFlag | rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
  unescaped_.assign(line);
  rapidjson::InsituStringStream stream(unescaped_.data());
  JsonHandler handler(*this);
  // The stream takes a NUL for its end.
  if (rapidjson::Reader().Parse<kFlags>(stream, handler).IsError() || stream.Tell() != line.size())
    return false;

  priority_ = parse_integer<std::uint32_t>(at(Property::pri));
  version_ = parse_integer<std::uint32_t>(at(Property::version));
  set_message(trim_right(at(Property::msg)));
  const std::string_view program = at(Property::app_name);
  if (tag_.empty() && !program.empty() && program != "-") prefix_message(program);
  return !body_.empty();
}

void Envelope::open_text(std::string_view line) {
  if (const auto wrapped = accounting::parse_syslog(line)) {
    priority_ = wrapped->priority;
    version_ = wrapped->version;
    at(Property::timereported) = wrapped->time;
    at(Property::hostname) = wrapped->host;
    at(Property::syslogtag) = wrapped->tag;
    at(Property::procid) = wrapped->process;
    set_message(wrapped->message);
    if (tag_.empty()) prefix_message(wrapped->tag);
    return;
  }
  set_message(line);
  if (!tag_.empty() || accounting::parse_record(line)) return;
  // What grep leaves: the file's name and a colon, straight before the record.
  const auto record = accounting::find_record(line);
  const auto start = record ? static_cast<std::size_t>(record->stamp.data() - line.data()) : 0;
  if (start > 0 && start < line.find(' ')) set_message(line.substr(start));
}

void Envelope::set_message(std::string_view message) {
  at(Property::msg) = message;
  tag_ = take_tag(message);
  body_ = trim_left(message);
}

std::string_view Envelope::sender() const { return tag_.substr(0, find_any(tag_, 0, '[', ':')); }

std::optional<std::uint64_t> Envelope::process() const {
  if (const auto process = process_in(tag_)) return process;
  if (const auto process = process_in((*this)[Property::syslogtag])) return process;
  return parse_integer((*this)[Property::procid]);
}

void Envelope::prefix_message(std::string_view tag) {
  tag_ = tag;
  // A program that rsyslog's JSON names with a colon keeps it, as it does in hnormalise's template.
  const bool closed = tag.ends_with(':') && at(Property::app_name).empty();
  prefixed_.assign(tag).append(closed ? " " : ": ").append(at(Property::msg));
  at(Property::msg) = prefixed_;
}

void Envelope::attribute_to(std::string_view program) {
  if (tag_.empty()) prefix_message(program);
  if (at(Property::app_name).empty() || at(Property::app_name) == "-") at(Property::app_name) = program;
}

}  // namespace spent::formats::syslog
