# What `cmake --install` and the .deb hold. The build folder has the same shape.

foreach(script debian-source llvm-source programs-suite)
  configure_file(scripts/${script} lib/regbench/${script} COPYONLY)
  install(PROGRAMS scripts/${script} DESTINATION lib/regbench)
endforeach()
file(GLOB_RECURSE corpus CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/scripts
     scripts/corpus/*)
foreach(file IN LISTS corpus)
  configure_file(scripts/${file} lib/regbench/${file} COPYONLY)
endforeach()
install(DIRECTORY scripts/corpus DESTINATION lib/regbench)
install(TARGETS regbench DESTINATION bin)
install(TARGETS code-sizer DESTINATION lib/regbench)
install(PROGRAMS ${CXX_RUNTIME} DESTINATION lib/regbench)
if(TARGET probe-runtime)
  install(TARGETS probe-runtime DESTINATION lib/regbench)
endif()
install(DIRECTORY dashboards deploy examples DESTINATION share/regbench
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY proto/regbench/v1 DESTINATION share/regbench/proto/regbench)
install(DIRECTORY docs DESTINATION share/doc/regbench)
install(FILES README.md CHANGELOG.md LICENSE
              ${PROJECT_BINARY_DIR}/services/web/bundle/THIRD_PARTY_LICENSES.md
        DESTINATION share/doc/regbench)
install(FILES deploy/systemd/regbench-coordinator.service
              deploy/systemd/regbench-worker.service
        DESTINATION lib/systemd/system)
install(FILES deploy/systemd/users.conf DESTINATION lib/sysusers.d
        RENAME regbench.conf)

file(STRINGS scripts/packages.txt packages REGEX "^run ")
list(TRANSFORM packages REPLACE "^run +" "")
list(JOIN packages " " packages)
string(REPLACE " " ", " CPACK_DEBIAN_PACKAGE_DEPENDS "${packages}")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The regbench developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Compile time and codegen diffs of LLVM branches")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
