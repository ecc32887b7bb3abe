add_library(FerryHost STATIC kernel_exit.c)
set_target_properties(FerryHost PROPERTIES OUTPUT_NAME ferryhost
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_DEVICE_LIBDIR}")
install(TARGETS FerryHost DESTINATION ${FERRY_DEVICE_LIBDIR})
add_dependencies(FerryRuntime FerryHost)

# With no soname, a program records this library's full path. Its own search path
# is of the old kind, which the loader tries before LD_LIBRARY_PATH.
add_library(FerrySimulatorLoader MODULE simulator_loader.c)
target_link_libraries(FerrySimulatorLoader PRIVATE FerrySimulator)
target_link_options(FerrySimulatorLoader PRIVATE LINKER:--disable-new-dtags,--no-as-needed)
set_target_properties(FerrySimulatorLoader PROPERTIES PREFIX "" OUTPUT_NAME loader
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_SIMULATOR_DIR}")
install(TARGETS FerrySimulatorLoader DESTINATION ${FERRY_SIMULATOR_DIR})
add_dependencies(FerryRuntime FerrySimulatorLoader)
