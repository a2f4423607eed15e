#include "api/document_state.h"
#include "base/diagnostics.h"
#include "formats/load.h"

namespace spent {
namespace {

formats::ReadOptions internal_options(const ReadOptions& options) {
  return {options.format, options.strict, options.threads, options.time_zone};
}

}  // namespace

Document Document::read_file(const std::string& path, const ReadOptions& options) {
  std::vector<formats::Contents> inputs = formats::load({path}, internal_options(options));
  if (inputs.size() > 1) fail_on(path, "the folder holds several documents; read its files one by one");
  return Document(std::make_shared<State>(State{std::move(inputs.front())}));
}

Document Document::read_bytes(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  Input input = Input::from_bytes(bytes, name);
  return Document(std::make_shared<State>(State{formats::load(input, internal_options(options))}));
}

Document::Kind Document::kind() const {
  return state_->contents.runs ? Kind::profile : state_->contents.jobs ? Kind::jobs : Kind::program;
}

const std::string& Document::format() const { return state_->contents.format; }

const std::vector<Warning>& Document::warnings() const { return state_->contents.warnings; }

}  // namespace spent
