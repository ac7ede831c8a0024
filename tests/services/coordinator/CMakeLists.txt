regbench_test(coordinator-test LINK coordinator)
add_dependencies(coordinator-test regbench)
