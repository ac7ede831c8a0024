regbench_test(submission-test LINK submission)
