regbench_library(submission LINK suites)
