# Code that the plugin holds as bitcode, and copies into users' host modules.
set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/descriptors.bc")
add_custom_command(OUTPUT "${bitcode}" DEPENDS descriptors.c DEPFILE "${bitcode}.d" VERBATIM
  COMMAND "${FERRY_LLVM_BINDIR}/clang" -std=c11 -Os -fPIC -fno-stack-protector -Wall -Wextra
    -emit-llvm "-I${PROJECT_SOURCE_DIR}" -MD -MF "${bitcode}.d"
    -c "${CMAKE_CURRENT_SOURCE_DIR}/descriptors.c" -o "${bitcode}")

# The assembler reads the file, so this needs no compiler that has #embed.
file(CONFIGURE OUTPUT bitcode.c CONTENT [[
__asm__(".pushsection .rodata\n.balign 4\n"
        ".globl ferry_embedded, ferry_embedded_end\n"
        ".hidden ferry_embedded, ferry_embedded_end\n"
        "ferry_embedded: .incbin \"descriptors.bc\"\n"
        "ferry_embedded_end: .popsection");
]])
add_library(FerryEmbedded STATIC "${CMAKE_CURRENT_BINARY_DIR}/bitcode.c" "${bitcode}")
target_include_directories(FerryEmbedded PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/bitcode.c" PROPERTIES
  OBJECT_DEPENDS "${bitcode}")
