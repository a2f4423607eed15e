#include "base/decoding.h"

#include <utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/compression.h"
#include "base/diagnostics.h"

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
  Ending ending() const override { return inner_->ending(); }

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
  Utf16Source(std::unique_ptr<ByteSource> inner, bool big_endian, std::string name)
      : Buffered(std::move(inner)), big_endian_(big_endian), name_(std::move(name)) {}

  std::size_t read(char* into, std::size_t size) override {
    while (ready().empty()) {
      if (!read_more(bytes_)) return 0;
      set_ready(convert());
    }
    return Buffered::read(into, size);
  }

 private:
  std::string convert() {
    std::u16string units(bytes_.size() / 2, u'\0');
    std::memcpy(units.data(), bytes_.data(), units.size() * 2);
    if (big_endian_ != (std::endian::native == std::endian::big)) {
      for (char16_t& unit : units) unit = std::rotl(static_cast<std::uint16_t>(unit), 8);
    }
    // The first half of a pair waits for the second.
    if (!units.empty() && (units.back() & 0xFC00) == 0xD800) units.pop_back();
    bytes_.erase(0, units.size() * 2);
    try {
      return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
      fail_on(name_, "it starts as UTF-16 but is not; save it again as UTF-8");
    }
  }

  bool big_endian_;
  std::string name_;
  std::string bytes_;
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

bool ends_lines_with_cr(std::string_view head) {
  return std::ranges::all_of(head, is_plain_character) && std::ranges::count(head, '\r') >= 2;
}

std::unique_ptr<Buffered> with_head_read(std::unique_ptr<ByteSource> source,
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
  auto source = with_head_read(std::move(raw), undecided);
  // Twice, since a pprof file is gzip already and may have been compressed again.
  for (int layer = 0; layer < 2 && is_compressed(source->ready()); ++layer)
    source = with_head_read(decompress(std::move(source), name), undecided);

  const bool big_endian = source->ready().starts_with(kBigEndianBom);
  if (big_endian || source->ready().starts_with(kLittleEndianBom))
    source =
        with_head_read(std::make_unique<Utf16Source>(std::move(source), big_endian, name), may_start_bom);
  if (source->ready().starts_with(kUtf8Bom)) source->drop(kUtf8Bom.size());
  if (ends_lines_with_cr(source->ready())) return std::make_unique<LoneCrSource>(std::move(source));
  return source;
}

}  // namespace spent
