#include "base/compression.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <fmt/core.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <span>

#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/remedy.h"
#include "base/scan.h"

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
  unsigned char free_bits = 0;  ///< Of the magic number's first byte.

  /// Whether `head`, however short, agrees with the magic number.
  bool agrees_with(std::string_view head) const {
    return head.empty() || ((head[0] | free_bits) == (magic[0] | free_bits) &&
                            magic.substr(1).starts_with(head.substr(1, magic.size() - 1)));
  }
};

template <class Kind>
std::unique_ptr<Decoder> make_decoder() {
  return std::make_unique<Kind>();
}

constexpr std::array kCodecs{
    Codec{"gzip", "\x1f\x8b", make_decoder<GzipDecoder>},
    Codec{"zstd", "\x28\xb5\x2f\xfd", make_decoder<ZstdDecoder>},
    Codec{"zstd", "\x50\x2a\x4d\x18", make_decoder<ZstdDecoder>, 0x0f},  // A skippable frame.
    Codec{"xz", "\xfd\x37zXZ", make_decoder<XzDecoder>},
    Codec{"bzip2", "BZh", make_decoder<Bzip2Decoder>},
};

const Codec* codec_of(std::string_view head) {
  const auto* found = std::ranges::find_if(kCodecs, [&](const Codec& codec) {
    return head.size() >= codec.magic.size() && codec.agrees_with(head);
  });
  return found == kCodecs.end() ? nullptr : found;
}

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

/// Stops a small file from filling the machine's memory. How far it expands says nothing: the profile of a
/// loop compresses thousands of times, and takes no memory to read.
class MemoryGuard {
 public:
  bool allows(std::size_t produced, std::uint64_t compressed) {
    unchecked_ += produced;
    if (unchecked_ < kStep) return true;
    unchecked_ = 0;
    const std::uint64_t resident = resident_bytes();
    if (baseline_ == 0) baseline_ = resident;
    return resident <= baseline_ + std::max<std::uint64_t>(limits::kDecompressionMemory,
                                                           compressed * limits::kMemoryPerCompressedByte);
  }

 private:
  static constexpr std::size_t kStep = 4 * limits::kMiB;

  std::size_t unchecked_ = 0;
  std::uint64_t baseline_ = 0;
};

class DecompressedSource final : public ByteSource {
 public:
  DecompressedSource(std::unique_ptr<ByteSource> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  std::size_t read(char* into, std::size_t size) override {
    size = std::min(size, limits::kMiB);
    std::span<char> out(into, size);
    while (out.size() == size && size != 0) {
      if (!decoder_ && !start_stream()) return 0;
      // A decoder may hold output back, so it is asked before more input is.
      decode(out);
      if (out.size() == size && decoder_ && pending_.empty() && !read_more()) {
        ending_ = Ending::cut_short;
        return 0;
      }
    }
    if (!guard_.allows(size - out.size(), compressed_)) {
      fail_on(name_,
              fmt::format("reading it takes memory beyond the limit of {} MiB and {} times its size; if "
                          "you trust it, decompress it first",
                          limits::kDecompressionMemory / limits::kMiB, limits::kMemoryPerCompressedByte));
    }
    return size - out.size();
  }

  Ending ending() const override { return ending_ == Ending::whole ? source_->ending() : ending_; }

 private:
  /// Adds to what is pending, which is at most the start of a magic number.
  bool read_more() {
    const std::size_t kept = pending_.size();
    if (kept > 0) std::memmove(buffer_.data(), pending_.data(), kept);
    const std::size_t count = source_->read(buffer_.data() + kept, buffer_.size() - kept);
    pending_ = std::span(buffer_).first(kept + count);
    compressed_ += count;
    return count > 0;
  }

  /// False if no further stream follows.
  bool start_stream() {
    const auto head = [&] { return std::string_view(pending_.data(), pending_.size()); };
    do {
      while (!pending_.empty() && (pending_.front() == '\0' || is_space(pending_.front())))
        pending_ = pending_.subspan(1);  // Padding.
    } while (may_start_compressed(head()) && read_more());
    codec_ = codec_of(head());
    if (codec_ != nullptr) {
      decoder_ = codec_->make();
    } else if (!pending_.empty()) {
      ending_ = may_start_compressed(head()) ? Ending::cut_short : Ending::other_bytes_follow;
    }
    return codec_ != nullptr;
  }

  void decode(std::span<char>& out) {
    const Decoded result = decoder_->step(pending_, out);
    if (result == Decoded::stream_end) decoder_.reset();
    if (result == Decoded::window_too_large) {
      fail_on(name_,
              fmt::format("its {} window is beyond the limit of {} MiB; if you trust it, decompress it first",
                          codec_->name, kWindowBytes / limits::kMiB));
    }
    if (result == Decoded::damaged) {
      fail_on(name_, fmt::format("the {} data is damaged; copy or compress the file again", codec_->name));
    }
  }

  std::unique_ptr<ByteSource> source_;
  std::string name_;
  const Codec* codec_ = nullptr;
  std::unique_ptr<Decoder> decoder_;
  std::string buffer_ = std::string(64 << 10, '\0');
  std::span<char> pending_;
  std::uint64_t compressed_ = 0;
  MemoryGuard guard_;
  Ending ending_ = Ending::whole;
};

}  // namespace

bool may_start_compressed(std::string_view head) {
  return std::ranges::any_of(kCodecs, [&](const Codec& codec) {
    return head.size() < codec.magic.size() && codec.agrees_with(head);
  });
}

bool is_compressed(std::string_view head) { return codec_of(head) != nullptr; }

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, const std::string& name) {
  return std::make_unique<DecompressedSource>(std::move(source), name);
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
