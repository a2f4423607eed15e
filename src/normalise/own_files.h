#pragma once

#include "base/replacing.h"

/// How an earlier run's two files are told from anything else.
namespace spent::normalise {

OutputKind json_lines_kind();
/// Any text can be unreadable lines, so this can only rule out what spent knows to be something else.
OutputKind failed_lines_kind();

}  // namespace spent::normalise
