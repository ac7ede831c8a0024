regbench_library(triage LINK support)
regbench_embed(triage RegisterDump.h)

add_executable(code-sizer sizer/Main.cpp LinkedTargets.cpp)
set_target_properties(code-sizer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/regbench)
target_link_libraries(code-sizer PRIVATE support)
target_link_options(code-sizer PRIVATE LINKER:--as-needed)
target_precompile_headers(code-sizer REUSE_FROM precompiled)
add_dependencies(triage code-sizer)
