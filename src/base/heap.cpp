#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace spent {

void avoid_page_faults() {
#ifdef __GLIBC__
  const auto is_limited = [](int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
  };
  constexpr int kMiB = 1 << 20;
  // Untouched room costs nothing, except under a cap on the address space.
  const int room = (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA) ? 64 : 768) * kMiB;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 32 * kMiB);
  mallopt(M_TRIM_THRESHOLD, 2 * room);

  // One block that the heap cannot hold yet makes it grow by all the room, which starts at that block.
  mallopt(M_TOP_PAD, room);
  char* const block = static_cast<char*>(std::malloc(kMiB));
  mallopt(M_TOP_PAD, kMiB);
  if (block == nullptr) return;
  const std::uintptr_t into_page = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
  madvise(block - into_page, room, MADV_HUGEPAGE);
  std::free(block);
#endif
}

}  // namespace spent
