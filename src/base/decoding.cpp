#include "base/decoding.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/compression.h"

namespace spent {
namespace {

constexpr std::size_t kDecodeBlock = 64 << 10;
constexpr std::string_view kUtf8Bom = "\xef\xbb\xbf";
constexpr std::string_view kLittleEndianBom = "\xff\xfe";
constexpr std::string_view kBigEndianBom = "\xfe\xff";

/// A source over another, with bytes of its own to give first.
class Buffered : public ByteSource {
 public:
  explicit Buffered(std::unique_ptr<ByteSource> inner) : inner_(std::move(inner)) {}

  std::size_t read(char* into, std::size_t size) override {
    if (ready().empty()) return inner_->read(into, size);
    const std::size_t count = ready().copy(into, size);
    drop(count);
    return count;
  }
  bool cut_short() const override { return inner_->cut_short(); }

  std::string_view ready() const { return std::string_view(ready_).substr(given_); }
  void drop(std::size_t count) { given_ += count; }

  /// Reads ahead once, and again for as long as `undecided` holds of what has come.
  void look_ahead(bool (*undecided)(std::string_view)) {
    while (read_more(ready_) && undecided(ready_)) {
    }
  }

 protected:
  bool read_more(std::string& into) {
    const std::size_t before = into.size();
    into.resize(before + kDecodeBlock);
    into.resize(before + inner_->read(into.data() + before, kDecodeBlock));
    return into.size() > before;
  }
  void set_ready(std::string bytes) {
    ready_ = std::move(bytes);
    given_ = 0;
  }

 private:
  std::unique_ptr<ByteSource> inner_;
  std::string ready_;
  std::size_t given_ = 0;
};

/// Not iconv, whose converters are plug-ins that a static binary cannot load.
class Utf16Source final : public Buffered {
 public:
  Utf16Source(std::unique_ptr<ByteSource> inner, bool big_endian)
      : Buffered(std::move(inner)), big_endian_(big_endian) {}

  std::size_t read(char* into, std::size_t size) override {
    while (ready().empty()) {
      if (!read_more(units_)) return 0;
      set_ready(convert());
    }
    return Buffered::read(into, size);
  }

 private:
  std::int32_t unit_at(std::size_t at) const {
    const auto first = static_cast<unsigned char>(units_[at]);
    const auto second = static_cast<unsigned char>(units_[at + 1]);
    return big_endian_ ? first << 8 | second : second << 8 | first;
  }

  std::string convert() {
    std::string text;
    std::size_t at = 0;
    for (; at + 2 <= units_.size(); at += 2) {
      std::int32_t code = unit_at(at);
      if (code >> 10 == 0xD800 >> 10) {
        if (at + 4 > units_.size()) break;
        if (const std::int32_t low = unit_at(at + 2); low >> 10 == 0xDC00 >> 10) {
          code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
          at += 2;
        }
      }
      std::array<utf8proc_uint8_t, 4> bytes{};
      const auto length = utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : 0xFFFD, bytes.data());
      text.append(bytes.begin(), bytes.begin() + length);
    }
    units_.erase(0, at);
    return text;
  }

  bool big_endian_;
  std::string units_;
};

class LoneCrSource final : public Buffered {
 public:
  using Buffered::Buffered;

  std::size_t read(char* into, std::size_t size) override {
    const std::size_t count = Buffered::read(into, size);
    std::replace(into, into + count, '\r', '\n');
    return count;
  }
};

class VerbatimSource final : public Buffered {
 public:
  using Buffered::Buffered;
};

bool may_start_bom(std::string_view head) {
  return head == "\xff" || head == "\xfe" || (head.size() < kUtf8Bom.size() && kUtf8Bom.starts_with(head));
}

bool is_plain_character(char c) { return static_cast<unsigned char>(c) >= ' ' || c == '\t' || c == '\r'; }

/// Without a BOM, UTF-16 shows as ASCII in every other byte, from `first`, and NUL between.
bool alternates_with_nul(std::string_view head, std::size_t first) {
  constexpr std::size_t kEnough = 16;
  if (head.size() < kEnough) return false;
  for (std::size_t at = 0; at < kEnough; ++at) {
    const bool fits = at % 2 == first ? is_plain_character(head[at]) || head[at] == '\n' : head[at] == '\0';
    if (!fits) return false;
  }
  return true;
}

/// Junk may open with a BOM's two bytes too. It shows by having line ends, none of them UTF-16's.
bool has_utf16_bom(std::string_view head, std::string_view bom) {
  if (!head.starts_with(bom)) return false;
  const bool big_endian = bom == kBigEndianBom;
  const std::string_view line_end(big_endian ? "\0\n" : "\n\0", 2);
  for (std::size_t at = 0; at < head.size(); at += 2) {
    if (head.substr(at, 2) == line_end) return true;
  }
  return head.find('\n') == std::string_view::npos || alternates_with_nul(head.substr(2), big_endian ? 1 : 0);
}

bool ends_lines_with_cr(std::string_view head) {
  return std::ranges::all_of(head, is_plain_character) && std::ranges::count(head, '\r') >= 2;
}

std::unique_ptr<Buffered> looked_into(std::unique_ptr<ByteSource> source,
                                      bool (*undecided)(std::string_view)) {
  auto buffered = std::make_unique<Buffered>(std::move(source));
  buffered->look_ahead(undecided);
  return buffered;
}

}  // namespace

std::unique_ptr<ByteSource> verbatim(std::unique_ptr<ByteSource> raw) {
  return std::make_unique<VerbatimSource>(std::move(raw));
}

std::unique_ptr<ByteSource> decode(std::unique_ptr<ByteSource> raw, const std::string& name) {
  if (dynamic_cast<const VerbatimSource*>(raw.get()) != nullptr) return raw;
  const auto undecided = [](std::string_view head) {
    return may_start_compressed(head) || may_start_bom(head);
  };
  auto source = looked_into(std::move(raw), undecided);
  // Twice, since a pprof file is gzip already and may have been compressed again.
  for (int layer = 0; layer < 2 && is_compressed(source->ready()); ++layer) {
    const std::string_view head = source->ready();
    source = looked_into(decompress(std::move(source), head, name), undecided);
  }

  const std::string_view head = source->ready();
  const bool big_endian = has_utf16_bom(head, kBigEndianBom) || alternates_with_nul(head, 1);
  if (big_endian || has_utf16_bom(head, kLittleEndianBom) || alternates_with_nul(head, 0)) {
    source = looked_into(std::make_unique<Utf16Source>(std::move(source), big_endian), may_start_bom);
  }
  if (source->ready().starts_with(kUtf8Bom)) source->drop(kUtf8Bom.size());
  if (ends_lines_with_cr(source->ready())) return std::make_unique<LoneCrSource>(std::move(source));
  return source;
}

}  // namespace spent
