regbench_library(agent DIRS checks reduce LINK explain rpc metrics toolchain probe suites triage execution)
