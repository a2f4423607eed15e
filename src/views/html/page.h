#pragma once

#include <string_view>

namespace spent::views::html {

/// The page on either side of its list of documents. viewer/bundle.mjs writes their definitions.
extern const std::string_view kPageBefore;
extern const std::string_view kPageAfter;

}  // namespace spent::views::html
