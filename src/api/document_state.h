#pragma once

#include <spent/document.h>

#include "formats/format.h"

namespace spent {

struct Document::State {
  formats::Contents contents;
};

/// How the library's own files reach behind the public classes.
struct Access {
  static const formats::Contents& contents(const Document& document) { return document.state_->contents; }
};

}  // namespace spent
