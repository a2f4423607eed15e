#pragma once

#include <protozero/pbf_reader.hpp>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/interchange/pprof/fields.h"

/// Reading messages whose wire types cannot be trusted. All throw protozero::exception on bad bytes.
namespace spent::formats::pprof {

inline bool holds_number(const protozero::pbf_reader& field) {
  return field.wire_type() == protozero::pbf_wire_type::varint;
}
inline bool holds_bytes(const protozero::pbf_reader& field) {
  return field.wire_type() == protozero::pbf_wire_type::length_delimited;
}
inline std::string_view take_bytes(protozero::pbf_reader& field) {
  const protozero::data_view view = field.get_view();
  return {view.data(), view.size()};
}

/// Calls `visit` with the bytes of each occurrence of a repeated message or string.
template <class Field, class Visit>
void for_each(std::string_view message, Field wanted, const Visit& visit) {
  protozero::pbf_reader field(message.data(), message.size());
  while (field.next(static_cast<Tag>(wanted), protozero::pbf_wire_type::length_delimited))
    visit(take_bytes(field));
}

/// A repeated number, whether it is packed or not.
template <class Field>
void read_numbers(std::string_view message, Field wanted, std::vector<std::uint64_t>& numbers) {
  numbers.clear();
  protozero::pbf_reader field(message.data(), message.size());
  while (field.next(static_cast<Tag>(wanted))) {
    if (holds_bytes(field)) {
      const std::string_view packed = take_bytes(field);
      const char* const end = packed.data() + packed.size();
      for (const char* at = packed.data(); at != end;) numbers.push_back(protozero::decode_varint(&at, end));
    } else if (holds_number(field)) {
      numbers.push_back(field.get_uint64());
    } else {
      field.skip();
    }
  }
}

/// The single numbers of a message; an absent one is 0.
template <class Field>
class Numbers {
 public:
  explicit Numbers(std::string_view message) {
    for (protozero::pbf_reader field(message.data(), message.size()); field.next();) {
      if (field.tag() < values_.size() && holds_number(field)) {
        values_[field.tag()] = field.get_uint64();
      } else {
        field.skip();
      }
    }
  }
  std::uint64_t operator[](Field field) const { return values_[static_cast<Tag>(field)]; }

 private:
  std::array<std::uint64_t, 16> values_{};
};

}  // namespace spent::formats::pprof
