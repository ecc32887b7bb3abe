# Errors, strings, commands and the installation's files, for the device link too.
add_library(FerryTools STATIC arguments.c installation.c support.c)
target_link_libraries(FerryTools PUBLIC FerryProtocol)

add_executable(ferry decode.c gpu.c main.c process.c scratch.c witness.c)
ferry_add_folders(ferry driver profile)
target_link_libraries(ferry PRIVATE FerryTools FerryPlan)
set_target_properties(ferry PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_BINDIR}")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}")
foreach(tool IN ITEMS mlir-translate mlir-opt mlir-lsp-server mlir-reduce flang flang-new)
  foreach(name IN ITEMS ${tool} ${tool}-${FERRY_LLVM_MAJOR})
    file(CREATE_LINK ../../${FERRY_BINDIR}/ferry
      "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}/${name}" SYMBOLIC)
  endforeach()
endforeach()

# What the compilers' drivers run in place of two of their own tools: see gpu.c.
ferry_add_stand_in(compile/ptxas ${FERRY_BINDIR}/ferry)
ferry_add_stand_in(link/clang-linker-wrapper ${FERRY_BINDIR}/ferry)
