#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/groups.h"
#include "views/jobs/fields.h"

/// The phrases and lines that the screens share.
namespace spent::views::accounting {

/// "unknown" where there is no value.
std::string amount(std::optional<double> value, std::string_view unit);
std::string core_hours(std::optional<double> core_seconds);
std::string gpu_hours(std::optional<double> gpu_seconds);
std::string billing_hours(std::optional<double> billing_seconds);
/// With the site's currency.
std::string money(std::optional<double> value, const jobs::Site& site);
/// Its core-hours, and such of its GPU-hours, billing-hours and cost as say anything.
std::vector<std::string> amounts_held(const jobs::Usage& usage, const jobs::Site& site);
/// Its energy and carbon, and how they are known; empty if they are not.
std::string energy_words(const jobs::Usage& usage, const jobs::Site& site);
std::string period_words(const jobs::Calendar& calendar, jobs::Span span);
std::string joined(const std::vector<std::string>& parts, std::string_view separator = " · ");
/// "out of memory".
std::string outcome_words(jobs::Outcome outcome);

/// The input's name, then the period, jobs, hours, cost and utilisation, and what was left out.
void print_overview(const Screen& screen, const jobs::Selection& selection, const jobs::Group& whole);
/// Prints nothing if nothing was left out.
void print_left_out(const Screen& screen, const jobs::Selection& selection);
/// A label, then text that wraps under itself.
void print_fact(const Screen& screen, std::string_view label, std::string_view text);
/// Lines that are there to be copied, so they are neither indented nor wrapped.
void print_to_copy(const Screen& screen, std::string_view lines);
/// A label, a percentage with its bar, and what it is a percentage of.
void print_gauge(const Screen& screen, std::string_view label, std::optional<double> fraction,
                 std::string_view text);

}  // namespace spent::views::accounting
