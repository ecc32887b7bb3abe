# The stock tools are not instrumented, so the sanitizers' runtime is the shared
# one, and the launcher preloads it into each tool ahead of Ferry.

execute_process(
  COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE FERRY_SANITIZER_RUNTIME OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${FERRY_SANITIZER_RUNTIME}")
  ferry_refuse("FERRY_SANITIZE needs clang's ASan runtime: install "
    "libclang-rt-${FERRY_LLVM_MAJOR}-dev")
endif()
cmake_path(GET FERRY_SANITIZER_RUNTIME PARENT_PATH runtime_dir)

add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
  -fno-omit-frame-pointer $<$<COMPILE_LANGUAGE:C>:-UNDEBUG>)
# LLVM's inline allocators poison memory when instrumented, and the copies of them
# in the stock libraries never unpoison it. So the shim gets UBSan alone.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=address,vptr>)
add_link_options(-fsanitize=address,undefined -shared-libsan "LINKER:-rpath,${runtime_dir}")
