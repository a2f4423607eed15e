#pragma once

#include <zstd.h>

#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "base/byte_source.h"

namespace spent {

/// Passes a source on and keeps a compressed copy, for a pipe that has to be read twice.
class ReplaySource final : public ByteSource {
 public:
  /// `head` was taken from `inner` already, and starts the copy.
  ReplaySource(std::unique_ptr<ByteSource> inner, std::string_view head, std::string name);

  std::size_t read(char* into, std::size_t size) override;
  Ending ending() const override { return inner_->ending(); }
  /// From now on read() gives the copy, and frees it as it goes.
  void replay();

 private:
  void keep(std::string_view bytes);
  void pack_block();
  void unpack_block();

  std::unique_ptr<ByteSource> inner_;
  std::string name_;
  /// Null during the replay.
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer_{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::deque<std::string> packed_;
  std::size_t packed_bytes_ = 0;
  std::string block_;        ///< The bytes still to be packed, or those last unpacked.
  std::string_view unread_;  ///< Of those last unpacked.
};

}  // namespace spent
