#include "cli/jobs/site_options.h"

#include <filesystem>

#include "base/environment.h"
#include "base/scan.h"
#include "base/units.h"
#include "cli/shared_options.h"
#include "formats/accounting/site_file.h"

namespace spent::cli {
namespace {

std::string number_words(std::string_view option, std::optional<double> value) {
  return value ? option_words(option, {format_exact(*value)}) : "";
}

std::string found_site_file() {
  const std::string folders =
      fmt::format("{}:{}:/etc", variable("XDG_CONFIG_HOME", variable("HOME") + "/.config"),
                  variable("XDG_CONFIG_DIRS", "/etc/xdg"));
  for (std::string_view rest = folders; !rest.empty();) {
    const std::filesystem::path file = std::filesystem::path(take_until(rest, ':')) / "spent/site.yaml";
    if (std::error_code ignored; file.is_absolute() && exists(file, ignored)) return file;
  }
  return {};
}

}  // namespace

void SiteOptions::declare(Options& options) {
  options.push_back(
      {"--site", &path_, "FILE", "The site's rates, capacity, budgets and power figures, in YAML"});
  options.push_back({"--rate", &rates_.core_hour, "PRICE", "The price of a core-hour, to show costs"});
  options.push_back({"--gpu-rate", &rates_.gpu_hour, "PRICE", "The price of a GPU-hour"});
  options.push_back({"--billing-rate", &rates_.billing_hour, "PRICE",
                     "The price of an hour of one of Slurm's billing units"});
  options.push_back({"--capacity", &capacity_, "CORES", "The cluster's size, to show utilisation"});
}

jobs::Site SiteOptions::site() const {
  jobs::Site site;
  if (const std::string path = path_.empty() ? found_site_file() : path_; !path.empty()) {
    Input input = Input::open(path);
    site = formats::accounting::read_site_file(input);
  }
  if (capacity_) site.capacity = capacity_;
  if (!has_rates()) return site;
  const auto override_rates = [&](jobs::Terms& terms) {
    // A rate for billing units would come before those that were given, and they before it in a partition.
    terms.billing_hour = rates_.billing_hour;
    if (rates_.core_hour) terms.core_hour = rates_.core_hour;
    if (rates_.gpu_hour) terms.gpu_hour = rates_.gpu_hour;
  };
  override_rates(site.terms);
  for (auto* named : {&site.partitions, &site.gpus}) {
    for (auto& [name, terms] : *named) override_rates(terms);
  }
  return site;
}

std::function<jobs::Site()> SiteOptions::reader() const {
  if (capacity_ == 0.0) throw UsageError("--capacity takes a number of cores above 0");
  if (path_.empty()) return [options = *this] { return options.site(); };
  return [read = site()] { return read; };
}

std::string SiteOptions::core_arguments() const {
  return option_words("--site", {path_}) + number_words("--rate", rates_.core_hour) +
         number_words("--billing-rate", rates_.billing_hour);
}

std::string SiteOptions::arguments() const {
  return core_arguments() + number_words("--gpu-rate", rates_.gpu_hour) +
         number_words("--capacity", capacity_);
}

}  // namespace spent::cli
