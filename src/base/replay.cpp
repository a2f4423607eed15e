#include "base/replay.h"

#include <fmt/core.h>

#include "base/diagnostics.h"
#include "base/limits.h"

namespace spent {
namespace {

constexpr std::size_t kReplayBlock = 64 << 10;

/// With enough room, and on bytes that it packed itself, zstd can only run out of memory.
std::size_t checked_size(std::size_t result) {
  require_memory(ZSTD_isError(result) == 0);
  return result;
}

}  // namespace

ReplaySource::ReplaySource(std::unique_ptr<ByteSource> inner, std::string_view head, std::string name)
    : inner_(std::move(inner)), name_(std::move(name)) {
  require_memory(packer_ != nullptr);
  keep(head);
}

std::size_t ReplaySource::read(char* into, std::size_t size) {
  if (packer_) {
    const std::size_t count = inner_->read(into, size);
    keep({into, count});
    return count;
  }
  if (unread_.empty() && !packed_.empty()) unpack_block();
  const std::size_t count = unread_.copy(into, size);
  unread_.remove_prefix(count);
  return count;
}

void ReplaySource::replay() {
  if (!block_.empty()) pack_block();
  packer_.reset();
}

void ReplaySource::keep(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, kReplayBlock - block_.size());
    block_.append(part);
    bytes.remove_prefix(part.size());
    if (block_.size() == kReplayBlock) pack_block();
  }
}

void ReplaySource::pack_block() {
  constexpr int kQuickest = 1;
  std::string& packed = packed_.emplace_back(ZSTD_compressBound(block_.size()), '\0');
  packed.resize(checked_size(ZSTD_compressCCtx(packer_.get(), packed.data(), packed.size(), block_.data(),
                                               block_.size(), kQuickest)));
  packed.shrink_to_fit();
  block_.clear();
  packed_bytes_ += packed.size();
  if (packed_bytes_ > limits::kWholeFileBytes) {
    fail_on(name_, fmt::format("this format is read twice, and the copy kept of a pipe is beyond the limit "
                               "of {} MiB; save it to a file",
                               limits::kWholeFileBytes / limits::kMiB));
  }
}

void ReplaySource::unpack_block() {
  const std::string& packed = packed_.front();
  block_.resize(kReplayBlock);
  unread_ = {block_.data(),
             checked_size(ZSTD_decompress(block_.data(), block_.size(), packed.data(), packed.size()))};
  packed_.pop_front();
}

}  // namespace spent
