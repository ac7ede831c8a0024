regbench_library(testing LINK support GTest::gmock ${RAPIDCHECK})
set_source_files_properties(Testing.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";LLVM_TOOLS_DIR=\"${LLVM_TOOLS_BINARY_DIR}\"")
