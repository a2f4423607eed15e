#pragma once

#include <string_view>

#include "formats/format.h"

/// Slurm's records of jobs: the output of sacct, in any layout and with any columns, and its kin.
namespace spent::formats::accounting {

/// Gives the columns that every site has a use for.
constexpr std::string_view kSacctCommand =
    "sacct -a -D -P -S START -E END -o "
    "JobID,Cluster,User,Group,Account,Partition,QOS,State,ExitCode,Submit,Eligible,Start,End,Elapsed,"
    "Timelimit,"
    "NNodes,AllocCPUS,NTasks,TotalCPU,ReqMem,MaxRSS,ReqTRES,AllocTRES,TRESUsageInTot,NodeList,JobName";

bool sniff_sacct(std::string_view head);
void read_sacct(Reading& reading);

/// `sacct --json`, of Slurm 21.08 and later.
bool sniff_sacct_json(std::string_view head);
void read_sacct_json(Reading& reading);

/// The file that slurmctld writes under `JobCompType=jobcomp/filetxt`.
bool sniff_jobcomp(std::string_view head);
void read_jobcomp(Reading& reading);

}  // namespace spent::formats::accounting
