regbench_library(toolchain DIRS baseline cache host impact link plan source LINK support)
regbench_embed(toolchain link/*.def link/*.ld host/selftest/* pch/*)
target_compile_definitions(toolchain PRIVATE RELEASE_PREFIX="${LLVM_INSTALL_PREFIX}"
  LIBRARY_ARCHITECTURE="${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
