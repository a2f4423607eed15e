#include "cli/profile/profile_command.h"

#include "views/answer.h"
#include "views/profile/columns.h"

namespace spent::cli {

void ProfileCommand::declare(Options& options) {
  declare_own(options);
  options.push_back(files_argument(paths_, "A profile, a recording, or - for standard input"));
  options.push_back(format_option(format_));
  shared_.declare(options);
}

int ProfileCommand::run() {
  check_paths(paths_);
  if (const auto grouping = only_table()) shared_.input.needs = needs_of_table(shared_, *grouping);
  formats::Contents contents = analysis::only_input(shared_.load(paths_));
  amend(contents, shared_.input);
  const analysis::ChosenProfile chosen = shared_.choose(std::move(contents));
  Output out = Output::standard_output();
  answer(
      {chosen, *chosen.profile, *chosen.metric, out, views::table_format(format_), views::Terminal::of(out)});
  out.finish();
  return 0;
}

void ProfileCommand::Answer::write(std::string_view key, const views::Table& table,
                                   const Value::Object& more) const {
  if (format != views::TableFormat::json) return views::write_table(out, table, format, terminal);
  JsonWriter json(out);
  views::begin_answer(json);
  json.member("metric", views::describe_metric(metric)).member("run", Value::unless_empty(profile.name));
  views::write_rows(json.members(more).key(key), table);
  views::end_answer(json, chosen.contents.warnings);
}

}  // namespace spent::cli
