regbench_test(analysis-test LINK analysis)
