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

# Every child of flang inherits this one, so it needs nothing but libc.
add_library(FerryPreload MODULE protocol/tool_names.c)
ferry_add_folders(FerryPreload preload)
target_compile_options(FerryPreload PRIVATE -fno-sanitize=all)
target_link_options(FerryPreload PRIVATE -fno-sanitize=all -Qunused-arguments)
target_link_libraries(FerryPreload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(FerryPreload PROPERTIES PREFIX "")
