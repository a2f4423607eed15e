#pragma once

#include "base/diagnostics.h"
#include "base/scan.h"
#include "formats/futhark/events.h"

namespace spent::formats::futhark {

/// Reads {"memory": …, "events": […]}, whose keys stand at `level` in the path.
class ReportVisitor final : public JsonVisitor {
 public:
  ReportVisitor(profile::Profile& profile, Diagnostics& diagnostics, std::size_t level)
      : profile_(profile), diagnostics_(diagnostics), level_(level), recorder_(profile) {}

  void begin_array(const JsonPath& path) override;
  void end_object(const JsonPath& path) override;
  void text(const JsonPath& path, std::string_view text) override;
  void number(const JsonPath& path, double number) override;

  /// Keeps the largest figure for each space.
  void add_peak(std::string_view space, double bytes);
  /// Warns if there are no events.
  void finish();

 private:
  bool in_event(const JsonPath& path) const {
    return path.depth() > level_ + 2 && is_word(path[level_], "events");
  }

  profile::Profile& profile_;
  Diagnostics& diagnostics_;
  std::size_t level_;
  EventRecorder recorder_;
  EventFields event_;
  bool has_event_list_ = false;
};

/// Refuses invalid JSON, and cut JSON unless it `holds_costs`; warns of the rest.
void check_end(const JsonEnd& end, bool holds_costs, Diagnostics& diagnostics);

}  // namespace spent::formats::futhark
