// One libFuzzer program for all targets. libFuzzer ignores arguments that start with two dashes.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

#include "formats/detect.h"
#include "targets/targets.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

std::string target;

/// "FORMAT<tab>FILE" for each file of a known format, so that it can seed that target.
void print_formats(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    try {
      spent::Input input = spent::Input::open(path);
      std::cout << spent::formats::detect(input, "").name << '\t' << path << '\n';
    } catch (const spent::Error&) {
      continue;
    }
  }
}

/// Numbers at the edges of each type, which changes of single digits would seldom reach.
constexpr std::array<std::string_view, 17> kEdges = {"0",
                                                     "-1",
                                                     "65536",
                                                     "999999999",
                                                     "2147483647",
                                                     "-2147483648",
                                                     "4294967295",
                                                     "4294967296",
                                                     "253402300799",
                                                     "9223372036854775807",
                                                     "-9223372036854775808",
                                                     "18446744073709551615",
                                                     "99999999999999999999999",
                                                     "1e308",
                                                     "1e-320",
                                                     "nan",
                                                     "inf"};

bool replace_a_number(std::string& text, std::minstd_rand& random) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t digit = text.find_first_of(kDigits, random() % (text.size() + 1));
  if (digit == std::string::npos) return false;
  const std::size_t start = text.find_last_not_of(kDigits, digit) + 1;
  text.replace(start, text.find_first_not_of(kDigits, digit) - start, kEdges[random() % kEdges.size()]);
  return true;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::vector<std::string> arguments(*argv + 1, *argv + *argc);
  const std::string first = arguments.empty() ? "" : arguments.front();
  if (constexpr std::string_view kFlag = "--target="; first.starts_with(kFlag)) {
    target = first.substr(kFlag.size());
    return 0;
  }
  if (first == "--list") {
    for (const std::string& name : spent::fuzz::target_names()) std::cout << name << '\n';
  } else if (first == "--formats") {
    print_formats({arguments.begin() + 1, arguments.end()});
  } else {
    std::cerr << "usage: spent_fuzz --target=NAME [libFuzzer's arguments] | --list | --formats FILE...\n";
    std::exit(2);
  }
  std::exit(0);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 4 == 0) {
    if (std::string text(data, data + size); replace_a_number(text, random) && text.size() <= room) {
      std::ranges::copy(text, data);
      return text.size();
    }
  }
  return LLVMFuzzerMutate(data, size, room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  spent::fuzz::run_target(target, {reinterpret_cast<const char*>(data), size}, spent::fuzz::Views::one);
  return 0;
}
