regbench_library(explain LINK probe toolchain)
