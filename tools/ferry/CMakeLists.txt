add_executable(ferry)
ferry_add_folders(ferry .)
target_link_libraries(ferry PRIVATE FerryProtocol FerryPlan)
set_target_properties(ferry PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_BINDIR}")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}")
foreach(tool IN ITEMS mlir-translate mlir-opt flang flang-new)
  foreach(name IN ITEMS ${tool} ${tool}-${FERRY_LLVM_MAJOR})
    file(CREATE_LINK ../../${FERRY_BINDIR}/ferry
      "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}/${name}" SYMBOLIC)
  endforeach()
endforeach()
