# With no soname, a program records this library's full path.
add_library(FerrySanitizer MODULE)
ferry_add_folders(FerrySanitizer .)
target_link_libraries(FerrySanitizer PRIVATE FerryObserve)
# Its malloc must not allocate to find a thread's variables, and the compiler
# must not turn one of its functions into a call of another.
target_compile_options(FerrySanitizer PRIVATE -ftls-model=initial-exec
  -fno-builtin-malloc -fno-builtin-free -fno-builtin-realloc -Wno-unused-parameter)
target_link_options(FerrySanitizer PRIVATE LINKER:-z,defs,-z,nodelete)
set_target_properties(FerrySanitizer PROPERTIES PREFIX "" OUTPUT_NAME sanitizer
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_DEVICE_LIBDIR}")
install(TARGETS FerrySanitizer DESTINATION ${FERRY_DEVICE_LIBDIR})
add_dependencies(FerryRuntime FerrySanitizer)
