#include "base/compression.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <fmt/core.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/remedy.h"

namespace spent {
namespace {

enum class Decoded { more, stream_end, damaged, window_too_large };

constexpr int kGzipWindow = 16 + MAX_WBITS;
/// An xz or zstd header says how much memory its decoder is to take.
constexpr int kWindowLog = 28;
constexpr std::size_t kWindowBytes = std::size_t{1} << kWindowLog;

/// Decodes one stream, advancing `in` and `out` past what it used.
class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;
  virtual Decoded step(std::span<char>& in, std::span<char>& out) = 0;
};

/// zlib, liblzma and libbz2 name their buffers alike.
template <class Stream, class Run>
auto step_stream(Stream& stream, std::span<char>& in, std::span<char>& out, Run run) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(in.data());
  stream.avail_in = static_cast<unsigned>(in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = static_cast<unsigned>(out.size());
  const auto code = run();
  in = in.last(stream.avail_in);
  out = out.last(stream.avail_out);
  return code;
}

class GzipDecoder final : public Decoder {
 public:
  GzipDecoder() { require_memory(inflateInit2(&stream_, kGzipWindow) == Z_OK); }
  ~GzipDecoder() override { inflateEnd(&stream_); }
  Decoded step(std::span<char>& in, std::span<char>& out) override {
    const int code = step_stream(stream_, in, out, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    if (code == Z_STREAM_END) return Decoded::stream_end;
    return code == Z_OK || code == Z_BUF_ERROR ? Decoded::more : Decoded::damaged;
  }

 private:
  z_stream stream_{};
};

class XzDecoder final : public Decoder {
 public:
  XzDecoder() { require_memory(lzma_stream_decoder(&stream_, kWindowBytes, 0) == LZMA_OK); }
  ~XzDecoder() override { lzma_end(&stream_); }
  Decoded step(std::span<char>& in, std::span<char>& out) override {
    const lzma_ret code = step_stream(stream_, in, out, [&] { return lzma_code(&stream_, LZMA_RUN); });
    if (code == LZMA_STREAM_END) return Decoded::stream_end;
    if (code == LZMA_MEMLIMIT_ERROR) return Decoded::window_too_large;
    require_memory(code != LZMA_MEM_ERROR);
    return code == LZMA_OK || code == LZMA_BUF_ERROR ? Decoded::more : Decoded::damaged;
  }

 private:
  lzma_stream stream_ = LZMA_STREAM_INIT;
};

class Bzip2Decoder final : public Decoder {
 public:
  Bzip2Decoder() { require_memory(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }
  Decoded step(std::span<char>& in, std::span<char>& out) override {
    const int code = step_stream(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    if (code == BZ_STREAM_END) return Decoded::stream_end;
    return code == BZ_OK ? Decoded::more : Decoded::damaged;
  }

 private:
  bz_stream stream_{};
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() {
    require_memory(context_ != nullptr);
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, kWindowLog);
  }
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }
  Decoded step(std::span<char>& in, std::span<char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t code = ZSTD_decompressStream(context_, &to, &from);
    in = in.subspan(from.pos);
    out = out.subspan(to.pos);
    const ZSTD_ErrorCode error = ZSTD_getErrorCode(code);
    if (error == ZSTD_error_frameParameter_windowTooLarge) return Decoded::window_too_large;
    require_memory(error != ZSTD_error_memory_allocation);
    if (error != ZSTD_error_no_error) return Decoded::damaged;
    return code == 0 ? Decoded::stream_end : Decoded::more;
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

struct Codec {
  std::string_view name;
  std::string_view magic;
  std::unique_ptr<Decoder> (*make)();
};

template <class Kind>
std::unique_ptr<Decoder> make_decoder() {
  return std::make_unique<Kind>();
}

constexpr std::array kCodecs{
    Codec{"gzip", "\x1f\x8b", make_decoder<GzipDecoder>},
    Codec{"zstd", "\x28\xb5\x2f\xfd", make_decoder<ZstdDecoder>},
    Codec{"zstd", "\x50\x2a\x4d\x18", make_decoder<ZstdDecoder>},  // pzstd opens with a skippable frame.
    Codec{"xz", "\xfd\x37zXZ", make_decoder<XzDecoder>},
    Codec{"bzip2", "BZh", make_decoder<Bzip2Decoder>},
};

const Codec* codec_of(std::string_view head) {
  const auto* found =
      std::ranges::find_if(kCodecs, [&](const Codec& codec) { return head.starts_with(codec.magic); });
  return found == kCodecs.end() ? nullptr : found;
}

class DecompressedSource final : public ByteSource {
 public:
  DecompressedSource(std::unique_ptr<ByteSource> source, const Codec& codec, std::string name)
      : source_(std::move(source)), codec_(codec), name_(std::move(name)) {}

  std::size_t read(char* into, std::size_t size) override {
    size = std::min(size, limits::kMiB);
    std::span<char> out(into, size);
    while (out.size() == size && size != 0) {
      // A decoder may hold output back, so it is asked before more input is.
      if (decoder_) decode(out);
      if (out.size() != size) break;
      if (pending_.empty()) {
        pending_ = std::span(buffer_).first(source_->read(buffer_.data(), buffer_.size()));
        if (pending_.empty()) {
          cut_short_ = decoder_ != nullptr;
          return 0;
        }
        compressed_ += pending_.size();
      }
      if (!decoder_) start_stream();
    }
    check_growth(size - out.size());
    return size - out.size();
  }

  bool cut_short() const override { return cut_short_; }

 private:
  void start_stream() {
    while (!pending_.empty() && pending_.front() == '\0') pending_ = pending_.subspan(1);  // Padding.
    if (!pending_.empty()) decoder_ = codec_.make();
  }

  void decode(std::span<char>& out) {
    const Decoded result = decoder_->step(pending_, out);
    if (result == Decoded::stream_end) decoder_.reset();
    if (result == Decoded::window_too_large) {
      fail_on(name_,
              fmt::format("its {} window is beyond the limit of {} MiB; if you trust it, decompress it first",
                          codec_.name, kWindowBytes / limits::kMiB));
    }
    if (result == Decoded::damaged) {
      fail_on(name_, fmt::format("the {} data is damaged; copy or compress the file again", codec_.name));
    }
  }

  void check_growth(std::size_t produced) {
    decompressed_ += produced;
    if (decompressed_ <= limits::kFreeDecompressedBytes ||
        decompressed_ / limits::kExpansion <= compressed_) {
      return;
    }
    fail_on(name_,
            fmt::format("it decompresses beyond the limit of {} MiB and {} times its size; if you trust it, "
                        "decompress it first",
                        limits::kFreeDecompressedBytes / limits::kMiB, limits::kExpansion));
  }

  std::unique_ptr<ByteSource> source_;
  const Codec& codec_;
  std::string name_;
  std::unique_ptr<Decoder> decoder_;
  std::string buffer_ = std::string(64 << 10, '\0');
  std::span<char> pending_;
  std::uint64_t compressed_ = 0;
  std::uint64_t decompressed_ = 0;
  bool cut_short_ = false;
};

}  // namespace

bool may_start_compressed(std::string_view head) {
  return std::ranges::any_of(kCodecs, [&](const Codec& codec) {
    return head.size() < codec.magic.size() && codec.magic.starts_with(head);
  });
}

bool is_compressed(std::string_view head) { return codec_of(head) != nullptr; }

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, std::string_view head,
                                       const std::string& name) {
  return std::make_unique<DecompressedSource>(std::move(source), *codec_of(head), name);
}

std::string gzip(std::string_view bytes, int level) {
  if (bytes.size() > INT32_MAX)
    throw Error(with_remedy("the output is beyond the limit of 2 GiB", Remedy::narrow_stacks));
  z_stream stream{};
  require_memory(deflateInit2(&stream, level, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);  // Cannot fail with deflateBound() bytes of room.
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace spent
