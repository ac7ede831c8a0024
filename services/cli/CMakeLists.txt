add_subdirectory(submission)

regbench_library(cli LINK render submission coordinator agent rpc)

add_executable(regbench Main.cpp)
set_target_properties(regbench PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(regbench PRIVATE
  REGBENCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(regbench PRIVATE cli)
