#pragma once

#include <vector>

#include "formats/format.h"
#include "program/program.h"

namespace spent::analysis {

/// Whether it is a profile that names some of its functions by a hash, as kernels are named.
bool has_kernel_times(const formats::Contents& contents);

/// Those logged in the program's own file, and those of such profiles among `inputs`.
program::KernelTimes kernel_times(const program::Program& program,
                                  const std::vector<formats::Contents>& inputs);

}  // namespace spent::analysis
