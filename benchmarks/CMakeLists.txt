set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(counter-benchmark Counter.cpp)
target_link_libraries(counter-benchmark PRIVATE probe)

add_executable(plain-check PlainCheck.cpp)
target_link_libraries(plain-check PRIVATE agent)

add_executable(triage-benchmark Triage.cpp)
target_link_libraries(triage-benchmark PRIVATE triage)

add_executable(build-benchmark Build.cpp)
target_link_libraries(build-benchmark PRIVATE toolchain)

foreach(program counter-benchmark plain-check triage-benchmark build-benchmark)
  target_precompile_headers(${program} REUSE_FROM precompiled)
endforeach()
