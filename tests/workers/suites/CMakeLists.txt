regbench_test(suites-test LINK suites)
