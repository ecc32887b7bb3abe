# What `cmake --install` and CPack write. No installed file names the prefix, so
# the tree can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS ferry DESTINATION ${FERRY_BINDIR})
install(TARGETS ferry-link DESTINATION libexec)
install(TARGETS FerryPlugin FerryPreload FerryRedirect FerrySanitize DESTINATION ${FERRY_LIBDIR})
install(DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}/" DESTINATION ${FERRY_STAND_IN_DIR})
install(FILES plugin/include/ferry.h DESTINATION include)
install(FILES docs/ferry.1 DESTINATION share/man/man1)
install(FILES LICENSE DESTINATION share/doc/ferry RENAME copyright)
install(FILES README.md DESTINATION share/doc/ferry OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/ferry PATTERN ferry.1 EXCLUDE)

set(package_dir ${FERRY_LIBDIR}/cmake/Ferry)
set(staged "${PROJECT_BINARY_DIR}/generated/package")
get_target_property(mlir_libraries FerryMLIR INTERFACE_LINK_LIBRARIES)
configure_package_config_file(cmake/FerryConfig.cmake.in "${staged}/FerryConfig.cmake"
  INSTALL_DESTINATION ${package_dir} NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file("${staged}/FerryConfigVersion.cmake"
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${staged}/" DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ferry)
set(CPACK_PACKAGE_CONTACT "The Ferry project")
set(CPACK_PACKAGE_DESCRIPTION
  "An MLIR plugin that translates OpenMP offload operations to LLVM IR inside the
unmodified mlir-translate, mlir-opt and flang, and a launcher that loads it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The libraries come from the binaries. These are the programs that the launcher
# runs, and the runtimes that they link a program with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(REPLACE "N" ${FERRY_LLVM_MAJOR} CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-N, clang-tools-N, flang-N, libllvmN, liboffload-N-dev, libomp-N-dev, lld-N, llvm-N, mlir-N-tools")
string(REPLACE "N" ${FERRY_LLVM_MAJOR} CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libmlir-N-dev, llvm-N-dev")
include(CPack)
