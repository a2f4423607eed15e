#pragma once

#include <spent/program.h>

#include <string>

#include "support/support.h"

namespace spent::test {

/// The whole tree of a program's text, as "Label(child, child)".
inline std::string tree_of(std::string_view text) {
  const Document document = Document::read_bytes(text, "input", {.format = "accelerate", .strict = true});
  return ProgramTree(document).fold([](const ProgramNode& node) { return std::string(node.label); },
                                    [](const ProgramNode& node, const std::vector<std::string>& children) {
                                      std::string joined(node.label);
                                      for (const std::string& child : children)
                                        joined += (&child == children.data() ? "(" : ", ") + child;
                                      return joined + ")";
                                    });
}

inline std::string sample(const std::string& name) { return read_file("accelerate/" + name + ".acc"); }

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

/// Runs `spent program` on a text.
inline Ran run_program(std::string_view text, const std::string& options = {}) {
  const Scratch scratch;
  return shell("spent program - " + options + " < " + scratch.write("in", text));
}

inline Value program_answer(std::string_view text, const std::string& options = {}) {
  const Scratch scratch;
  return answer("program " + scratch.write("in", text) + " " + options);
}

}  // namespace spent::test
