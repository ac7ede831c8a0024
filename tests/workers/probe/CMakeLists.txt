regbench_test(probe-test LINK probe)

# The program that the counter is tested on, at a fixed address and relocatable.
add_library(subject-library SHARED subject/Library.cpp)
foreach(kind fixed pie)
  add_executable(subject-${kind} subject/Subject.cpp subject/Patterns.S)
  target_link_libraries(subject-${kind} PRIVATE subject-library Threads::Threads)
  set_target_properties(subject-${kind} PROPERTIES
    BUILD_WITH_INSTALL_RPATH OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(probe-test subject-${kind})
endforeach()
target_compile_options(subject-fixed PRIVATE -fno-pie)
target_link_options(subject-fixed PRIVATE -no-pie)
target_compile_options(subject-library PRIVATE -fcf-protection=full)
