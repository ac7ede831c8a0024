# A folder is a module: one library, with one test program under tests/.

# regbench_precompile(NAME [header...])
# A precompiled header for other targets to reuse.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
function(regbench_precompile name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/Empty.cpp)
  target_link_libraries(${name} PRIVATE llvm)
  target_precompile_headers(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/cmake/Precompiled.h ${ARGN})
endfunction()
regbench_precompile(precompiled)

# The files of a module share most of their headers and template instances, so
# they are compiled and linted in batches. File-local names must be unique
# within a module.
option(REGBENCH_UNITY_BUILD "Compile each module's files in batches" ON)
function(regbench_batch_sources target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${REGBENCH_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 14)
endfunction()

# regbench_library(NAME [DIRS subfolder...] [LINK library...])
# Builds the .cpp files of this folder and of DIRS.
function(regbench_library name)
  cmake_parse_arguments(ARG "" "" "DIRS;LINK" ${ARGN})
  list(TRANSFORM ARG_DIRS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h ${ARG_DIRS})
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  target_precompile_headers(${name} REUSE_FROM precompiled)
  regbench_batch_sources(${name})
endfunction()

# regbench_embed_file(TARGET FILE NAME)
# Makes the text FILE a string literal, which code gets with #include "NAME.inc".
function(regbench_embed_file target file name)
  set(output ${PROJECT_BINARY_DIR}/embedded/${name}.inc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${file} VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# regbench_embed(TARGET glob...)
# Embeds each matching file under its path from the project's root.
function(regbench_embed target)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${file})
    regbench_embed_file(${target} ${file} ${path})
  endforeach()
endfunction()

# regbench_test(NAME [DIRS subfolder...] [LINK library...])
# Builds the .cpp files of this folder and of DIRS as build/bin/NAME.
function(regbench_test name)
  cmake_parse_arguments(ARG "" "" "DIRS;LINK" ${ARGN})
  list(TRANSFORM ARG_DIRS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${ARG_DIRS})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARG_LINK} testing GTest::gmock_main)
  target_precompile_headers(${name} REUSE_FROM precompiled-tests)
  regbench_batch_sources(${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500)
endfunction()
