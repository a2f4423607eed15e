#include "views/html/report.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/compression.h"
#include "base/threads.h"
#include "views/html/page.h"

namespace spent::views::html {
namespace {

/// The page decodes into doubles, so even a doubled difference of two such numbers must be exact in one.
constexpr double kLargestWhole = 0x1p50;
/// Higher levels take three times as long and save a tenth.
constexpr int kGzipLevel = 2;

/// Base64 has no "<", so nothing from an input can end the script element that holds it.
std::string pack(std::string_view bytes) { return absl::Base64Escape(gzip(bytes, kGzipLevel)); }

bool is_whole(double value) {
  return std::abs(value) <= kLargestWhole && value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// Calls `visit` with each value, or its difference from the one before, with the sign in the lowest bit.
template <class Visit>
void for_each_zigzag(std::span<const double> values, bool differences, Visit visit) {
  std::int64_t previous = 0;
  for (const double value : values) {
    const std::int64_t number = static_cast<std::int64_t>(value) - previous;
    if (differences) previous += number;
    visit(static_cast<std::uint64_t>(number * 2) ^ static_cast<std::uint64_t>(number >> 63));
  }
}

std::size_t varints_size(std::span<const double> values, bool differences) {
  std::size_t size = 0;
  for_each_zigzag(values, differences,
                  [&](std::uint64_t number) { size += (std::bit_width(number | 1) + 6) / 7; });
  return size;
}

/// LEB128.
std::string varints(std::span<const double> values, bool differences, std::size_t size) {
  std::string bytes(size, '\0');
  for_each_zigzag(values, differences, [next = bytes.data()](std::uint64_t rest) mutable {
    for (; rest >= 0x80; rest >>= 7) *next++ = static_cast<char>(rest | 0x80);
    *next++ = static_cast<char>(rest);
  });
  return bytes;
}

std::string little_endian_doubles(std::span<const double> values) {
  std::string bytes;
  bytes.reserve(values.size() * sizeof(double));
  for (const double value : values) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    for (int shift = 0; shift < 64; shift += 8) bytes.push_back(static_cast<char>(bits >> shift));
  }
  return bytes;
}

bool is_page(std::string_view head) { return is_signed(head, "<title>spent report</title>"); }

}  // namespace

Document::Document(std::string_view kind, std::string_view name) : kind_(kind), name_(name) {
  json_.begin_object();
}

void Document::add_column(std::string_view name, std::span<const double> values) {
  const auto add = [&](std::string_view encoding, std::string bytes) {
    columns_.push_back({std::string(name), values.size(), encoding, std::move(bytes)});
  };
  if (!std::ranges::all_of(values, [](double value) { return is_whole(value); }))
    return add("doubles", little_endian_doubles(values));
  const std::size_t plain = varints_size(values, false);
  const std::size_t differences = varints_size(values, true);
  add(differences < plain ? "differences" : "varints",
      varints(values, differences < plain, std::min(plain, differences)));
}

void Document::write(JsonWriter& envelope) const {
  envelope.begin_object().member("kind", kind_).member("name", absl::Base64Escape(name_));
  envelope.key("json").text(packed_json_);
  envelope.key("columns").begin_object();
  for (const Column& column : columns_) {
    envelope.key(column.name).begin_object().member("size", column.size).member("encoding", column.encoding);
    envelope.key("packed").text(column.bytes).end_object();
  }
  envelope.end_object().end_object();
}

Withheld Report::write(Output& out, unsigned threads) {
  std::vector<std::string*> names;
  std::vector<std::string*> parts;
  for (Document& document : documents_) {
    document.json_.end_object().end_line();
    parts.push_back(&(document.packed_json_ = document.json_text_.text()));
    names.push_back(&document.name_);
  }
  const Withheld withheld = make_private(names, parts, privacy_);
  for (Document& document : documents_) {
    for (Document::Column& column : document.columns_) parts.push_back(&column.bytes);
  }
  // Largest first, so that the threads finish together.
  std::ranges::sort(parts, std::greater(), [](const std::string* part) { return part->size(); });
  in_parallel(parts.size(), threads_for(threads),
              [&](std::size_t part) { *parts[part] = pack(*parts[part]); });

  out.write(kPageBefore);
  JsonWriter envelope(out);
  envelope.begin_array();
  for (const Document& document : documents_) document.write(envelope);
  envelope.end_array().end_line();
  out.write(kPageAfter);
  return withheld;
}

Withheld Report::save(const std::string& path, const std::vector<std::string>& inputs, unsigned threads) {
  Output out = Output::file(path, {"a page", is_page}, inputs);
  const Withheld withheld = write(out, threads);
  out.finish();
  return withheld;
}

}  // namespace spent::views::html
