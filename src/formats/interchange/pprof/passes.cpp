#include "formats/interchange/pprof/passes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/chunks.h"
#include "base/limits.h"
#include "base/string_pool.h"
#include "formats/interchange/pprof/message.h"

namespace spent::formats::pprof {
namespace {

/// The length of the fields that `bytes` holds whole.
std::size_t whole_fields(std::string_view bytes) {
  std::size_t whole = 0;
  try {
    for (protozero::pbf_reader field(bytes.data(), bytes.size()); field.next();) {
      field.skip();
      whole = bytes.size() - field.length();
    }
  } catch (const protozero::end_of_buffer_exception&) {
    return whole;
  }
  return whole;
}

/// Damaged gzip gives wrong bytes until the checksum at its end, whose error is the one to report.
void check_compression(Input& input) {
  std::string block(limits::kMiB, '\0');
  for (std::size_t read = 0; read < limits::kWholeFileBytes; read += block.size()) {
    if (input.fill(block.data(), block.size()) < block.size()) return;
  }
}

class FieldWorker final : public ChunkWorker {
 public:
  FieldWorker(const std::function<void(std::string_view)>& visit, std::size_t& hash)
      : visit_(visit), hash_(hash) {}

  void parse(std::string_view bytes) override { fields_ = bytes; }
  void merge(std::uint64_t /*first_line*/) override {
    hash_ = hash_ * kHashMultiplier + TextHash()(fields_);
    visit_(fields_);
  }

 private:
  const std::function<void(std::string_view)>& visit_;
  std::size_t& hash_;
  std::string_view fields_;
};

}  // namespace

Passes::Passes(Reading& reading) : reading_(reading) {
  reading.input.mark();
  try {
    hash_ = pass([this](std::string_view fields) { keep_tables(fields); });
  } catch (const protozero::exception&) {
    check_compression(reading.input);
    throw;
  }
  if (reading.input.cut_short()) reading.diagnostics.fail(0, kTruncated);
  reading.input.rewind();
  tables_.shrink_to_fit();
}

void Passes::for_each_sample(const std::function<void(std::string_view)>& visit) {
  if (pass([&](std::string_view fields) { for_each(fields, ProfileField::sample, visit); }) != hash_)
    reading_.diagnostics.fail(0,
                              "the file changed while it was being read; wait until its writer has finished");
}

void Passes::keep_tables(std::string_view fields) {
  size_ += fields.size();
  for (protozero::pbf_reader field(fields.data(), fields.size()); field.next();) {
    const bool is_sample = field.tag() == static_cast<Tag>(ProfileField::sample);
    field.skip();
    const std::size_t length = fields.size() - field.length();
    if (!is_sample) tables_.append(fields.substr(0, length));
    fields.remove_prefix(length);
  }
  if (tables_.size() > limits::kWholeFileBytes) {
    reading_.diagnostics.fail(0, fmt::format("its names and locations are beyond the limit of {} MiB",
                                             limits::kWholeFileBytes / limits::kMiB));
  }
}

std::size_t Passes::pass(const std::function<void(std::string_view)>& visit_fields) {
  // One thread decompresses while the other visits; a third would have nothing to do.
  const ChunkOptions options{.threads = std::min(reading_.options.threads, 2U),
                             .boundary = whole_fields,
                             .bytes = 32 << 10,
                             .has_lines = false};
  std::size_t hash = 0;
  map_chunks(reading_.input, options, [&] { return std::make_unique<FieldWorker>(visit_fields, hash); });
  return hash;
}

}  // namespace spent::formats::pprof
