#include "base/remedy.h"

namespace spent {
namespace {
RemedyWording front_end_wording = nullptr;
}

void word_remedies_with(RemedyWording wording) { front_end_wording = wording; }

std::string with_remedy(std::string_view cause, Remedy remedy, const std::vector<std::string>& subjects) {
  std::string message(cause);
  if (front_end_wording != nullptr) message.append("; ").append(front_end_wording(remedy, subjects));
  return message;
}

}  // namespace spent
