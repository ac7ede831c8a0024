regbench_test(agent-test LINK agent)
