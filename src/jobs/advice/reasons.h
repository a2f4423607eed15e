#pragma once

#include <string_view>

/// Why advice leaves something as it is. Each says what would let it do more, where anything would.
namespace spent::jobs::reason {

// For all of a job.
constexpr std::string_view kNoName =
    "these jobs have no name of their own and ask for different things, so they need not be one job; name "
    "each, and have JobName in the log";
constexpr std::string_view kNoRule =
    "Snakemake gives one name to the jobs of all its rules, and these ask for different things; sacct's "
    "Comment column has the rule, where the site stores comments";
constexpr std::string_view kSuperseded = "later runs ask for another number of cores or GPUs";

// For any resource.
constexpr std::string_view kUnlikeRuns =
    "a run that asked for more also used more than the latest asks for, so the runs are not alike";
constexpr std::string_view kCutShort = "too few runs got to their end to show what the job needs";
constexpr std::string_view kResized = "it changes its size while it runs";
constexpr std::string_view kNoSteps = "the log has no steps, which sacct leaves out with -X";
constexpr std::string_view kNoNodes = "the log does not say how many nodes it held; add NNodes";
constexpr std::string_view kNoTasks = "the log does not say how many tasks its steps ran; add NTasks";
constexpr std::string_view kOtherNodes =
    "the log shows no work on its other nodes: they were idle, or reached by ssh, which the scheduler does "
    "not see";
constexpr std::string_view kUnseen =
    "the scheduler saw next to no work, as when it runs in a container's daemon or on another machine";
constexpr std::string_view kUnlikeChunks =
    "it asks for several kinds of chunk, and the log does not say which used what";

// For cores.
constexpr std::string_view kNoCores = "the log does not say how many cores it held";
constexpr std::string_view kNoCpu = "the log does not have the whole CPU time of enough runs";
constexpr std::string_view kExclusive = "it asks for whole nodes, and holds all their cores whatever it uses";
constexpr std::string_view kGivenMore =
    "it is given more cores than its tasks ask for, as with --exclusive, --cpus-per-gpu or hardware threads, "
    "so asking for fewer would not free them";
constexpr std::string_view kMaybeThreads =
    "one core with two hardware threads counts as two, so it may ask for one already; add ReqTRES";
constexpr std::string_view kMaybeWhole =
    "it seems to hold whole nodes, as with --exclusive, and may ask for few cores already; add ReqTRES";
constexpr std::string_view kLauncher = "mpirun hides its ranks from the log, so fewer cores could lose some";
constexpr std::string_view kSideBySide =
    "its steps run side by side (or the log has no Start to tell), and their srun lines share out the cores";
constexpr std::string_view kUnlikeSteps = "its steps or runs differ in their number of tasks";
constexpr std::string_view kUneven = "its tasks do not lie evenly on the same number of nodes in every run";
constexpr std::string_view kOneCoreEach =
    "each task has one core, and fewer tasks would change what the job does";
constexpr std::string_view kFixedThreads = "srun or ompthreads sets the cores of each task; lower that first";
constexpr std::string_view kSpilt =
    "its tasks use more cores than it holds, and the log does not say which of them do";
constexpr std::string_view kCoreForEachGpu = "each GPU keeps a core";
constexpr std::string_view kTimeLimit = "on fewer it could run past its time limit";
constexpr std::string_view kGranule = "this queue gives out cores several at a time";
constexpr std::string_view kMemoryFollows =
    "its memory may come with its cores, and the log does not say how much it asks for; add ReqMem";

// For GPUs.
constexpr std::string_view kNoGpuUse = "the log does not show how busy they were in enough runs";
constexpr std::string_view kGpusUnused = "no run ever used one";
constexpr std::string_view kGpusTied = "its tasks, cores or memory go by its GPUs, so change them together";

// For memory.
constexpr std::string_view kNoMemory =
    "the log does not have the peak memory of enough runs; a short run may end before it is sampled";
constexpr std::string_view kNoStepTasks =
    "MaxRSS is only the largest task of a step; add NTasks or TRESUsageInTot";
constexpr std::string_view kStepsAsk =
    "its steps take shares of the memory, and would wait or be refused if the job alone asked for less";
constexpr std::string_view kFullestNode = "for all that the log shows, its fullest node may need what it has";
constexpr std::string_view kVirtual = "it asks for virtual memory, and the peak in the log is of real memory";
constexpr std::string_view kNoLimit = "runs ran out, and the log does not say what they had asked for";

}  // namespace spent::jobs::reason
