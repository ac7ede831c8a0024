# Debian 12's libstdc++ is older than GCC 16's, so the compiler's own is copied
# to lib/regbench and regbench's programs load it from there.

execute_process(
  COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${library} library)
set(CXX_RUNTIME ${PROJECT_BINARY_DIR}/lib/regbench/libstdc++.so.6)
configure_file(${library} ${CXX_RUNTIME} COPYONLY)

set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/regbench $ORIGIN)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
