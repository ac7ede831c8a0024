regbench_library(rpc LINK support services)
