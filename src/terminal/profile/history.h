#pragma once

#include <memory>
#include <vector>

#include "analysis/profiles.h"
#include "profile/selection.h"
#include "terminal/profile/figures.h"

namespace spent::terminal {

/// The runs, metrics and filters that the user has gone through, to undo and to redo.
class History {
 public:
  /// Numbers the runs' nodes anew. Throws Error as choose_profile does.
  History(formats::Contents contents, analysis::ProfileRequest request);

  const formats::Contents& contents() const { return contents_; }
  const analysis::ProfileRequest& request() const { return states_[now_].request; }
  const std::shared_ptr<Figures>& figures() const { return states_[now_].figures; }

  /// A metric that the result lacks gives way to the default. Throws Error, and then nothing has changed.
  void push(analysis::ProfileRequest request);
  bool can_undo() const { return now_ > 0; }
  bool can_redo() const { return now_ + 1 < states_.size(); }
  void undo() { go_to(now_ - 1); }
  void redo() { go_to(now_ + 1); }

 private:
  struct State {
    analysis::ProfileRequest request;
    std::shared_ptr<const profile::Profile> profile;
    std::shared_ptr<Figures> figures;
  };

  std::shared_ptr<const profile::Profile> select(const analysis::ProfileRequest& request) const;
  void go_to(std::size_t state);

  formats::Contents contents_;
  bool join_ = false;  ///< As in Filtering.
  std::vector<State> states_;
  std::size_t now_ = 0;
};

}  // namespace spent::terminal
