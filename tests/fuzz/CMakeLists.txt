# scripts/fuzz builds and runs these.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(name Output RunLine)
  add_executable(${name}Fuzzer EXCLUDE_FROM_ALL ${name}Fuzzer.cpp)
  target_link_options(${name}Fuzzer PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(OutputFuzzer PRIVATE triage)
target_link_libraries(RunLineFuzzer PRIVATE suites)
