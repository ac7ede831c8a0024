add_subdirectory(submission)
regbench_test(cli-test LINK cli)
add_dependencies(cli-test regbench)
