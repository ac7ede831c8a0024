regbench_test(support-test LINK support)
