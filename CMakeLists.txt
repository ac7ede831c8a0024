cmake_minimum_required(VERSION 4.4)

project(regbench VERSION 0.1.0 LANGUAGES C CXX ASM)

include(cmake/Dependencies.cmake)
include(cmake/Settings.cmake)
include(cmake/CxxRuntime.cmake)
include(cmake/Modules.cmake)

add_subdirectory(proto)
add_subdirectory(support)
add_subdirectory(workers/toolchain)
add_subdirectory(workers/probe)
add_subdirectory(workers/suites)
add_subdirectory(workers/triage)
add_subdirectory(workers/agent)
add_subdirectory(services/web)
add_subdirectory(services/render)
add_subdirectory(services/coordinator/analysis)
add_subdirectory(services/coordinator)
add_subdirectory(services/cli)

include(cmake/Packaging.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
