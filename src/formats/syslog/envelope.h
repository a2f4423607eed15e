#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spent::formats::syslog {

/// What syslog knows of a message, by the names that hnormalise's `fields` uses.
enum class Property : std::uint8_t {
  msg,
  timereported,
  hostname,
  syslogtag,
  inputname,
  fromhost,
  fromhost_ip,
  pri,
  version,
  syslogfacility,
  syslogseverity,
  timegenerated,
  programname,
  protocol_version,
  app_name,
  procid,
  unknown,
};

/// rsyslog's spelling, with a dash for the underscore, is known too.
Property property_named(std::string_view name);

/// A line, less the way it was wrapped. A property that the line does not give is empty.
class Envelope {
 public:
  /// Takes a bare line, a syslog line or rsyslog's JSON; false only for JSON that is not rsyslog's.
  /// What it gives below is valid until the next call, and only as long as `line` is.
  bool open(std::string_view line);

  std::string_view operator[](Property property) const { return text_[static_cast<std::size_t>(property)]; }
  std::optional<std::uint32_t> priority() const { return priority_; }
  std::optional<std::uint32_t> version() const { return version_; }

  /// The name before the message's colon, as in `snoopy[12]:`; empty if there is none.
  std::string_view sender() const;
  std::optional<std::uint64_t> process() const;
  /// The message after its sender.
  std::string_view body() const { return body_; }

  /// Names the program, unless the line did, and puts it before a message that has no sender.
  void attribute_to(std::string_view program);

 private:
  class JsonHandler;

  std::string_view& at(Property property) { return text_[static_cast<std::size_t>(property)]; }
  bool open_json(std::string_view line);
  void open_text(std::string_view line);
  void set_message(std::string_view message);
  void prefix_message(std::string_view tag);

  std::array<std::string_view, static_cast<std::size_t>(Property::unknown) + 1> text_;
  std::optional<std::uint32_t> priority_;
  std::optional<std::uint32_t> version_;
  std::string_view tag_;
  std::string_view body_;

  std::string unescaped_;
  std::string prefixed_;
};

}  // namespace spent::formats::syslog
