#include "jobs/step_store.h"

#include <bit>
#include <protozero/varint.hpp>

#include "base/diagnostics.h"

namespace spent::jobs {
namespace {

constexpr std::size_t kMostBytes = 256;

/// Each member as a varint, changed so that its usual values are small numbers.
class Packer {
 public:
  explicit Packer(char* bytes) : at_(bytes) {}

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

  const char* end() const { return at_; }

 private:
  void put(std::uint64_t number) { at_ += protozero::add_varint_to_buffer(at_, number); }

  char* at_;
};

class Unpacker {
 public:
  explicit Unpacker(const char* bytes) : at_(bytes), end_(bytes + kMostBytes) {}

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

 private:
  std::uint64_t take() { return protozero::decode_varint(&at_, end_); }

  const char* at_;
  const char* end_;
};

void for_each_member(auto& step, auto& coder) {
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
  coder.plain(step.kind);
  coder.plain(step.outcome);
  coder.plain(step.exit_code);
  coder.plain(step.signal);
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
  next_ += 1 + (static_cast<std::size_t>(packer.end() - bytes) + kWord - 1) / kWord;
  return place;
}

Step StepStore::operator[](std::uint32_t place) const {
  Step step;
  Unpacker unpacker(reinterpret_cast<const char*>(word_at(place) + 1));
  for_each_member(step, unpacker);
  return step;
}

}  // namespace spent::jobs
