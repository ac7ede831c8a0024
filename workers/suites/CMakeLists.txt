regbench_library(suites DIRS lit programs scaling LINK support)
