add_library(FerryHost STATIC kernel_exit.c)
set_target_properties(FerryHost PROPERTIES OUTPUT_NAME ferryhost
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_DEVICE_LIBDIR}")
install(TARGETS FerryHost DESTINATION ${FERRY_DEVICE_LIBDIR})
add_dependencies(FerryRuntime FerryHost)
