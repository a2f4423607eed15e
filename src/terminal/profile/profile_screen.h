#pragma once

#include "terminal/profile/panes.h"

namespace spent::terminal {

class ProfileScreen final : public Screen {
 public:
  /// Throws Error unless `contents` is a profile that has the run and the metric.
  ProfileScreen(Shell& shell, formats::Contents contents, const analysis::ProfileRequest& request,
                ProfileWording wording);

  std::string name() const override { return model_.history().contents().name; }
  std::string facts() override;
  std::vector<std::string> filters() const override;
  Bindings bindings() override;

  /// Turns to the source, at the user's costliest line.
  void show_lines();

 private:
  void next_metric();
  void choose_metric();
  void choose_run();
  void edit_source();

  ProfileModel model_;
  ProfileContext context_;
};

}  // namespace spent::terminal
