regbench_library(metrics LINK support prometheus-cpp::pull)
