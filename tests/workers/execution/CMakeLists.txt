regbench_test(execution-test LINK execution)
