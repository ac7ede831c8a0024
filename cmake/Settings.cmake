# Compiler settings for all of the project's own code.

# clang builds only the fuzzers, because GCC has no libFuzzer.
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_FLAGS MATCHES fuzzer)
   AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU
            AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
  message(FATAL_ERROR
    "regbench requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Run scripts/setup.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options(
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Abseil includes <ciso646>, which has a #warning in GCC 16's library.
add_compile_options(-Wno-cpp)
# GCC rejects a precompiled header if a unit defines a macro that the header
# tests, and gRPC's pkg-config file defines this one for some targets only.
add_compile_definitions(NOMINMAX)
add_link_options(-B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/embedded)
