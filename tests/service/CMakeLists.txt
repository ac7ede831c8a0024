# Tests of whole services, with real processes. Each file is one test.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^.*/test_(.*)\\.py$" "\\1" name ${script})
  add_test(NAME ${name}-test COMMAND /usr/bin/python3 -B ${script})
  set_tests_properties(${name}-test PROPERTIES TIMEOUT 1500)
endforeach()
