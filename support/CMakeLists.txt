regbench_library(support DIRS cache
  LINK llvm messages spdlog::spdlog Threads::Threads ${ZSTD} ${SECCOMP})
add_subdirectory(rpc)
add_subdirectory(metrics)
