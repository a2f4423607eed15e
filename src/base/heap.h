#pragma once

namespace spent {

/// Page faults can be a third of a short run. After this, all threads share one heap, which keeps what is
/// freed and has huge pages where the kernel allows. It changes the whole process, so only main() calls it.
void avoid_page_faults();

}  // namespace spent
