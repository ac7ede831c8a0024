regbench_test(e2e-test LINK support)
add_dependencies(e2e-test regbench)
