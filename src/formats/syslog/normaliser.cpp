#include "formats/syslog/normaliser.h"

#include "base/scan.h"
#include "formats/syslog/side_formats.h"

namespace spent::formats::syslog {

bool Normaliser::convert(std::string_view line, JsonLines& out) {
  constexpr std::array<std::string_view, 4> kPrograms = {"torque", "lmod", "snoopy", "kernel"};
  if (line.size() > kLongestLine || !envelope_.open(line)) return false;
  const auto kind = recognise();
  if (!kind) return false;
  // An accounting record is known by its frame, whatever a site has tagged it with.
  const std::string_view program = kPrograms[static_cast<std::size_t>(*kind)];
  if (kind != Kind::torque && !envelope_.sender().empty() && envelope_.sender() != program) return false;
  envelope_.attribute_to(program);

  const std::size_t start = out.size();
  out.begin_object();
  if (!fields_) {
    write_property(Property::msg, out.key("message"));
    write_property(Property::pri, out.key("syslog_abspri"));
    write_property(Property::version, out.key("syslog_version"));
    write_property(Property::app_name, out.key("program"));
    write_property(Property::hostname, out.key("@source_host"));
  }
  if (!write_parsed(*kind, out)) {
    out.truncate(start);
    return false;
  }
  if (fields_) {
    for (const OutputField& field : *fields_) write_property(field.source, out.foreign_key(field.key));
  }
  out.end_object();
  return true;
}

std::optional<Normaliser::Kind> Normaliser::recognise() const {
  const std::string_view body = envelope_.body();
  if (body.empty()) return std::nullopt;
  if (is_digit(body.front())) return Kind::torque;
  if (is_lmod(body)) return Kind::lmod;
  if (is_snoopy(body)) return Kind::snoopy;
  if (is_shorewall(body)) return Kind::shorewall;
  return std::nullopt;
}

bool Normaliser::write_parsed(Kind kind, JsonLines& out) {
  const std::string_view body = envelope_.body();
  switch (kind) {
    case Kind::torque:
      return torque_.write(body, out.key("torque"));
    case Kind::lmod:
      return write_lmod(body, out.key("lmod"));
    case Kind::snoopy:
      return write_snoopy(body, envelope_.process(), out.key("snoopy"));
    case Kind::shorewall:
      return write_shorewall(body, out.key("shorewall"));
  }
  return false;
}

void Normaliser::write_property(Property property, JsonLines& out) const {
  switch (property) {
    case Property::pri:
      return out.number(envelope_.priority());
    case Property::version:
      return out.number(envelope_.version());
    case Property::hostname:
    case Property::timereported:
    case Property::timegenerated:
    case Property::unknown:
      return out.text_or_null(envelope_[property]);
    default:
      return out.text(envelope_[property]);
  }
}

}  // namespace spent::formats::syslog
