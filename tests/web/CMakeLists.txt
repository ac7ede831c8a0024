# Tests of the site and of notifications. Each file is one test.
find_program(NODE node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS *.test.ts)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME web-${name}-test COMMAND ${NODE} ${script})
  set_tests_properties(web-${name}-test PROPERTIES
    TIMEOUT 1500 ENVIRONMENT REGBENCH=$<TARGET_FILE:regbench>)
endforeach()
