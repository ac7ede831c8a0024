regbench_test(toolchain-test LINK toolchain)
