regbench_library(analysis LINK support Boost::headers)
