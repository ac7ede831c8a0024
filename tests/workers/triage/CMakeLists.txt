regbench_test(triage-test LINK triage)
