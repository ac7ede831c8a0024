regbench_library(execution LINK suites triage)
regbench_embed(execution runtime/hexagon.c)

# qemu loads the plugin, and has no C++ library.
add_library(qemu-counter MODULE plugin/BlockCounter.cpp)
set_target_properties(qemu-counter PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/regbench)
target_compile_options(qemu-counter PRIVATE -fno-exceptions)
target_link_options(qemu-counter PRIVATE -nostdlib++ LINKER:--as-needed)
add_dependencies(execution qemu-counter)
install(TARGETS qemu-counter DESTINATION lib/regbench)
