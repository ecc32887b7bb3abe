# `ferry profile` preloads this into every process of a run.
add_library(FerryProfiler MODULE)
ferry_add_folders(FerryProfiler .)
target_link_libraries(FerryProfiler PRIVATE FerryObserve)
target_link_options(FerryProfiler PRIVATE LINKER:-z,defs
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/versions.map")
# OMPT's callbacks take parameters that the profiler does not need.
target_compile_options(FerryProfiler PRIVATE -Wno-unused-parameter)
set_target_properties(FerryProfiler PROPERTIES PREFIX "" OUTPUT_NAME profiler
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_DEVICE_LIBDIR}")
install(TARGETS FerryProfiler DESTINATION ${FERRY_DEVICE_LIBDIR})
add_dependencies(FerryRuntime FerryProfiler)
