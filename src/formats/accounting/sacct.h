#pragma once

#include <string_view>

#include "formats/format.h"

/// The output of Slurm's sacct, in any layout and with any columns.
namespace spent::formats::accounting {

/// Gives every column that is read.
constexpr std::string_view kSacctCommand =
    "sacct -a -D -P -S START -E END -o "
    "JobID,Cluster,User,Group,Account,Partition,State,ExitCode,Submit,Start,End,Elapsed,Timelimit,NNodes,"
    "AllocCPUS,NTasks,TotalCPU,ReqMem,MaxRSS,ReqTRES,AllocTRES,TRESUsageInTot,NodeList,JobName";

bool sniff_sacct(std::string_view head);
void read_sacct(Reading& reading);

}  // namespace spent::formats::accounting
