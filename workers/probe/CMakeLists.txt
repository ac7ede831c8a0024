regbench_library(probe LINK support)

# The runtime is preloaded into the compiler under test. It has no start files,
# since their exit code would make a first case differ from later ones.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp runtime/*.S)
  add_library(probe-runtime MODULE ${sources})
  set_target_properties(probe-runtime PROPERTIES
    PREFIX "" CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/regbench)
  # It runs inside every measured process, so debug builds optimize it too.
  target_compile_options(probe-runtime PRIVATE -O2
    $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-threadsafe-statics
                              -fno-builtin-malloc -fno-builtin-free>)
  # It links no C++ library, which the assertions of a debug build would need.
  target_compile_definitions(probe-runtime PRIVATE _GLIBCXX_NO_ASSERTIONS)
  target_link_options(probe-runtime PRIVATE
    -nostartfiles -nostdlib++ LINKER:-z,now,-z,defs,--as-needed)
  target_link_libraries(probe-runtime PRIVATE ${ZYDIS})
  add_dependencies(probe probe-runtime)
endif()
