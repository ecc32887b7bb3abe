# What the launcher, the preloaded library and the plugin must agree on.
add_library(FerryProtocol STATIC)
ferry_add_folders(FerryProtocol protocol)

file(GLOB entry_points CONFIGURE_DEPENDS *.c *.cpp)
add_library(FerryEntryPoints OBJECT ${entry_points})
target_link_libraries(FerryEntryPoints PUBLIC FerryProtocol FerryMLIR)

# Everything in the plugin, as objects that a fuzzer can link too.
add_library(FerryCore INTERFACE)
foreach(part IN ITEMS FerryTranslation FerryDialect FerryEntryPoints)
  target_link_libraries(FerryCore INTERFACE ${part})
  target_sources(FerryCore INTERFACE $<TARGET_OBJECTS:${part}>)
endforeach()

add_library(FerryPlugin SHARED)
target_link_libraries(FerryPlugin PRIVATE FerryCore)
# Few exported symbols and no dead code keep the time to load it short.
target_link_options(FerryPlugin PRIVATE
  LINKER:--gc-sections,--exclude-libs,ALL,-z,nodelete
  $<$<NOT:$<BOOL:${FERRY_SANITIZE}>>:LINKER:-z,defs>)
set_target_properties(FerryPlugin PROPERTIES
  PREFIX "" INSTALL_RPATH "${FERRY_LLVM_LIBDIR}")

# Every child of a command inherits one of these, so they need nothing but libc.
foreach(name IN ITEMS Preload Redirect)
  string(TOLOWER ${name} folder)
  add_library(Ferry${name} MODULE protocol/tool_names.c)
  ferry_add_folders(Ferry${name} ${folder})
  target_compile_options(Ferry${name} PRIVATE -fno-sanitize=all)
  target_link_options(Ferry${name} PRIVATE -fno-sanitize=all -Qunused-arguments)
  target_link_libraries(Ferry${name} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(Ferry${name} PROPERTIES PREFIX "")
endforeach()

# The pass of --sanitize. clang loads it too, which has neither MLIR nor the
# runtime of a sanitized build.
add_library(FerrySanitize MODULE ../translation/flang/entry_points.c
  ../translation/support/arena.c ../translation/support/table.c)
ferry_add_folders(FerrySanitize sanitize)
target_include_directories(FerrySanitize SYSTEM PRIVATE "${FERRY_LLVM_INCLUDEDIR}")
target_compile_options(FerrySanitize PRIVATE -fno-sanitize=all)
target_link_options(FerrySanitize PRIVATE -fno-sanitize=all -Qunused-arguments)
target_link_libraries(FerrySanitize PRIVATE "${FERRY_LLVM_LIBDIR}/libLLVM.so")
set_target_properties(FerrySanitize PROPERTIES PREFIX "" INSTALL_RPATH "${FERRY_LLVM_LIBDIR}")
