#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source_files.h"
#include "formats/format.h"
#include "profile/aggregate.h"
#include "profile/filter.h"

namespace spent::analysis {

/// Which part of the profiles to look at, and where their sources are. Empty text takes the default.
struct ProfileRequest {
  std::string run;
  std::string metric;
  profile::Filter filter;
  bool merge = false;  ///< Several inputs are parts of one run.
  std::vector<std::string> source_folders;
  std::string expr_file;  ///< The text of R's "<expr>".
  unsigned threads = 1;   ///< For the work after reading.
};

/// The one profile that an answer is about: a run of an input, filtered.
struct ChosenProfile {
  formats::Contents contents;  ///< Its warnings include the run's own.
  std::shared_ptr<const profile::Profile> profile;
  const profile::Metric* metric = nullptr;
  std::string note;  ///< Which dataset was taken, if the request did not say.
  SourceFinder sources;
};

struct Inputs {
  std::vector<formats::Contents> all;
  std::vector<std::string> notes;  ///< Which dataset of each input went into a merged profile.
};

/// Reads the files. If the request says to merge, their profiles come back as one.
Inputs load_inputs(const std::vector<std::string>& paths, const formats::ReadOptions& reading,
                   const ProfileRequest& request);

/// What readers must give for an answer that is only a table of the costs by `grouping`.
formats::Needs needs_of_table(const ProfileRequest& request, profile::Grouping grouping);

/// Throws UsageError if there are several.
formats::Contents only_input(std::vector<formats::Contents> inputs);

/// Throws Error unless `contents` is a profile that has the run and the metric.
ChosenProfile choose_profile(formats::Contents contents, const ProfileRequest& request);

SourceFinder sources_of(const formats::Contents& contents, const ProfileRequest& request);

/// The file spelt `text` in the profile, or the only one with that base name, or that holds that text.
/// Throws Error, with the choices.
profile::FileId find_file(const profile::Symbols& symbols, std::string_view text);

}  // namespace spent::analysis
