#include "base/demangle.h"

#include <gtest/gtest.h>

namespace spent {
namespace {

TEST(Demangle, NamesFortransModuleProcedures) {
  EXPECT_EQ(demangled("__heat_solver_MOD_relax_row"), "heat_solver::relax_row");
  EXPECT_EQ(demangled("__heat_MOD_step._omp_fn.0"), "heat::step._omp_fn.0");
  EXPECT_EQ(demangled("heat_mp_step_"), "heat::step");
  EXPECT_EQ(demangled("_QMheatPstep@plt"), "heat::step@plt");
}

TEST(Demangle, DecodesGhcsSymbols) {
  EXPECT_EQ(demangled("base_GHCziList_zdwlenAcc_info"), "GHC.List.$wlenAcc");
  EXPECT_EQ(demangled("Main_gozq_info"), "Main.go'");
  EXPECT_EQ(demangled("base_GHCziBase_zpzp_info"), "GHC.Base.++");
  EXPECT_EQ(demangled("ghczmprim_GHCziTuple_Z3T_con_info"), "GHC.Tuple.(,,)");
  EXPECT_EQ(demangled("containerszm0zi6zi4zi1_DataziMapziInternal_sizze_info"), "Data.Map.Internal.size");
  EXPECT_EQ(demangled("Main_z3bbU_info"), "Main.λ");
}

TEST(Demangle, LeavesNamesOfCAlone) {
  for (const char* name : {"dgemm_", "MPI_Comm_get_info", "stg_IND_STATIC_info", "s1Ab_info", "gsl_mp_init",
                           "Main_zj_info", "Main_z_info", "__libc_start_main"})
    EXPECT_EQ(demangled(name), name);
}

}  // namespace
}  // namespace spent
