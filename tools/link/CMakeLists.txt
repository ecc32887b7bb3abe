file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(ferry-link ${sources})
ferry_add_folders(ferry-link simulate)
target_include_directories(ferry-link SYSTEM PRIVATE "${FERRY_LLVM_INCLUDEDIR}")
target_link_libraries(ferry-link PRIVATE FerryTools FerryPlan "${FERRY_LLVM_LIBDIR}/libLLVM.so")
set_target_properties(ferry-link PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec" INSTALL_RPATH "${FERRY_LLVM_LIBDIR}")

ferry_add_stand_in(device/clang-nvlink-wrapper libexec/ferry-link)
ferry_add_stand_in(device/ld.lld libexec/ferry-link)

# The launcher is of no use for a GPU without these.
add_dependencies(ferry ferry-link FerryRuntime)
