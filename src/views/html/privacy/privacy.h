#pragma once

#include <string>
#include <vector>

/// A page is made to be mailed. Every text of every document passes through here on its way in, so a new
/// reader or view leaks nothing by default.
namespace spent::views::html {

struct Privacy {
  bool anonymise = false;
  std::vector<std::string> people;  ///< Names to replace wherever they stand in a path or a header.
};

/// What was kept out of a page.
struct Withheld {
  bool arguments = false;
  bool hosts = false;
  bool homes = false;
};

/// Rewrites the documents' names and their JSON objects in place.
Withheld make_private(const std::vector<std::string*>& names, const std::vector<std::string*>& objects,
                      const Privacy& privacy);

}  // namespace spent::views::html
