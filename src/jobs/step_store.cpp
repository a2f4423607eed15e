#include "jobs/step_store.h"

#include <bit>
#include <cstring>

#include "base/diagnostics.h"

namespace spent::jobs {
namespace {

constexpr std::size_t kMostBytes = 256;

constexpr int kSizeBits = 4;

std::uint64_t little_endian(std::uint64_t number) {
  return std::endian::native == std::endian::little ? number : __builtin_bswap64(number);
}

/// Writes the sizes of up to 16 members, and then each without its leading zero bytes, changed so that its
/// usual values are small numbers. Unlike varints, these need no branch.
class Packer {
 public:
  explicit Packer(char* bytes) : start_(bytes), at_(bytes + sizeof sizes_) {}

  /// Unknown becomes 0.
  template <class Number>
  void amount(OptionalNumber<Number> value) {
    put(static_cast<Number>(*value + 1));
  }
  /// Becomes 0 if the two are equal.
  template <class Number>
  void like(OptionalNumber<Number> value, OptionalNumber<Number> other) {
    put(*value ^ *other);
  }
  /// Whole mebibytes lose their trailing zeros.
  void memory(OptionalNumber<std::uint64_t> bytes) { put(bytes ? std::rotr(*bytes, 20) + 1 : 0); }
  /// So do whole seconds.
  void seconds(OptionalNumber<double> value) { put(__builtin_bswap64(std::bit_cast<std::uint64_t>(*value))); }
  void plain(auto value) { put(static_cast<std::uint64_t>(value)); }

  void bytes(auto... values) { ((*at_++ = static_cast<char>(values)), ...); }

  /// Returns the size of it all.
  std::size_t finish() {
    std::memcpy(start_, &sizes_, sizeof sizes_);
    return static_cast<std::size_t>(at_ - start_);
  }

 private:
  [[gnu::always_inline]] void put(std::uint64_t number) {
    const std::uint64_t size = (std::bit_width(number) + 7) / 8;
    number = little_endian(number);
    std::memcpy(at_, &number, sizeof number);
    at_ += size;
    sizes_ |= size << kSizeBits * count_++;
  }

  char* start_;
  char* at_;
  std::uint64_t sizes_ = 0;
  int count_ = 0;
};

class Unpacker {
 public:
  explicit Unpacker(const char* bytes) : at_(bytes + sizeof sizes_) {
    std::memcpy(&sizes_, bytes, sizeof sizes_);
  }

  template <class Number>
  void amount(OptionalNumber<Number>& value) {
    value = static_cast<Number>(take() - 1);
  }
  template <class Number>
  void like(OptionalNumber<Number>& value, OptionalNumber<Number> other) {
    value = static_cast<Number>(take() ^ *other);
  }
  void memory(OptionalNumber<std::uint64_t>& bytes) { bytes = std::rotl(take() - 1, 20); }
  void seconds(OptionalNumber<double>& value) { value = std::bit_cast<double>(__builtin_bswap64(take())); }
  template <class Type>
  void plain(Type& value) {
    value = static_cast<Type>(take());
  }

  template <class... Types>
  void bytes(Types&... values) {
    ((values = static_cast<Types>(*at_++)), ...);
  }

 private:
  [[gnu::always_inline]] std::uint64_t take() {
    static constexpr std::uint64_t kMasks[] = {
        0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF, UINT64_MAX};
    const std::uint64_t size = sizes_ % (1 << kSizeBits);
    sizes_ >>= kSizeBits;
    std::uint64_t number = 0;
    std::memcpy(&number, at_, sizeof number);
    at_ += size;
    return little_endian(number) & kMasks[size];
  }

  const char* at_;
  std::uint64_t sizes_ = 0;
};

[[gnu::always_inline]] inline void for_each_member(auto& step, auto& coder) {
  coder.seconds(step.cpu_seconds);
  coder.amount(step.mem_bytes);
  coder.like(step.task_mem_bytes, step.mem_bytes);
  coder.memory(step.mem_requested_bytes);
  coder.amount(step.start);
  coder.amount(step.wall_seconds);
  coder.like(step.run_seconds, step.wall_seconds);
  coder.amount(step.tasks);
  coder.amount(step.cores);
  coder.amount(step.nodes);
  coder.amount(step.gpu_percent);
  coder.amount(step.gpu_mem_mebibytes);
  coder.plain(step.number);
  coder.plain(step.cluster);
  coder.plain(step.hosts);
  coder.plain(step.name);
  coder.bytes(step.kind, step.outcome, step.exit_code, step.signal);
}

}  // namespace

std::uint32_t StepStore::add(const Step& step, Place previous) {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  if (next_ + 1 + kMostBytes / kWord > blocks_.size() * kBlockWords) {
    next_ = blocks_.size() * kBlockWords;
    require_memory(next_ + kBlockWords < UINT32_MAX);
    blocks_.push_back(std::make_unique_for_overwrite<std::uint32_t[]>(kBlockWords));
  }
  const auto place = static_cast<std::uint32_t>(next_);
  *word_at(place) = *previous;
  char* bytes = reinterpret_cast<char*>(word_at(place) + 1);
  Packer packer(bytes);
  for_each_member(step, packer);
  next_ += 1 + (packer.finish() + kWord - 1) / kWord;
  return place;
}

Step StepStore::operator[](std::uint32_t place) const {
  Step step;
  Unpacker unpacker(reinterpret_cast<const char*>(word_at(place) + 1));
  for_each_member(step, unpacker);
  return step;
}

}  // namespace spent::jobs
