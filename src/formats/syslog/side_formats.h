#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/json_lines.h"

/// The three small formats that hnormalise reads beside Torque's. Each takes a message without its sender.
/// A writer that returns false may have left part of an object.
namespace spent::formats::syslog {

/// `username=U, cluster=C, jobid=J, `, then `userload=yes, module=M/V, fn=PATH` or `cmd=X, args=Y`.
bool is_lmod(std::string_view body);
bool write_lmod(std::string_view body, JsonLines& out);

/// `[uid:N username:U sid:N tty:T cwd:D filename:F]: COMMAND`.
bool is_snoopy(std::string_view body);
bool write_snoopy(std::string_view body, std::optional<std::uint64_t> process, JsonLines& out);

/// `Shorewall:RULE:TARGET:IN=i OUT=o SRC=a DST=b ... PROTO=p ...`.
bool is_shorewall(std::string_view body);
bool write_shorewall(std::string_view body, JsonLines& out);

}  // namespace spent::formats::syslog
