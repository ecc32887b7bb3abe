# The fuzzer needs clang's runtime libraries, as the sanitizers do. ctest runs a
# short seeded round. For a long one, give it a folder to keep its corpus in:
#
#   build-sanitize/test/fuzz/fuzz-translation CORPUS -max_total_time=900 -len_control=0
#   FERRY_FUZZ_PRINT=1 build-sanitize/test/fuzz/fuzz-translation crash-... > x.mlir

if(NOT FERRY_SANITIZE)
  return()
endif()

# Edge counters guide it. The sanitizers' runtime has stubs for their
# hooks, so the plugin still loads.
foreach(target IN ITEMS FerryPlan FerryTranslation FerryDialect FerryEntryPoints)
  target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(fuzz-translation ${sources})
target_compile_options(fuzz-translation PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
target_link_options(fuzz-translation PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz-translation PRIVATE FerryCore)
add_test(NAME fuzz COMMAND fuzz-translation
  -seed=1 -runs=2000 -max_len=512 -len_control=0 -timeout=60 -close_fd_mask=2)
