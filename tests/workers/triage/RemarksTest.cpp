// The figures that come from llc's remarks.

#include "tests/testing/Testing.h"
#include "workers/triage/Quality.h"

namespace regbench::test {
namespace {

using namespace triage;

TEST(Remarks, AllocatorCostsBelongToTheNextFrame) {
  FiguresByFunction Functions = {{"f", {}}, {"g", {}}};
  readRemarks("remark: a.c:2:1: 1 reloads 8.000000e+00 total reloads cost "
              "generated in loop\n"
              "remark: a.c:1:0: 2 spills 1.500000e+00 total spills cost 1 "
              "reloads 8.000000e+00 total reloads cost "
              "1 folded reloads 2.500000e-01 total folded reloads cost 3 zero "
              "cost folded reloads "
              "4 virtual registers copies 2.000000e+00 total copies cost "
              "generated in function\n"
              "remark: a.c:1:0: 24 stack bytes in function 'f'\n"
              "remark: a.c:9:0: 0 stack bytes in function 'g'\n",
              Functions);
  EXPECT_EQ(Functions["f"][WeightedSpills], 150U);
  EXPECT_EQ(Functions["f"][WeightedReloads], 825U);
  EXPECT_EQ(Functions["f"][WeightedCopies], 200U);
  EXPECT_EQ(Functions["g"][WeightedReloads], 0U);
}

} // namespace
} // namespace regbench::test
