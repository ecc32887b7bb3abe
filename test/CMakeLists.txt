# ctest runs the lit suite and one executable for each file in unit/.

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/fast-linker")
file(CREATE_LINK "${FERRY_LLVM_BINDIR}/ld.lld" "${CMAKE_CURRENT_BINARY_DIR}/fast-linker/ld" SYMBOLIC)
find_program(FERRY_LIT NAMES lit llvm-lit HINTS "${FERRY_LLVM_BINDIR}")
add_test(NAME lit COMMAND "${FERRY_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_target(check-lit "${FERRY_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}" USES_TERMINAL VERBATIM)
add_dependencies(check-lit ferry FerryPlugin FerryPreload)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(unit-${name} "${source}")
  target_link_libraries(unit-${name} PRIVATE FerryPlan)
  target_compile_options(unit-${name} PRIVATE -UNDEBUG)
  add_test(NAME unit-${name} COMMAND unit-${name})
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
