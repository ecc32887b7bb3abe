cmake_minimum_required(VERSION 3.25)

# The LLVM is chosen first, because its own clang is the default compiler.
include(cmake/ChooseLLVM.cmake)
project(Ferry VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "OpenMP offload translation for the stock LLVM 22 tools")
include(cmake/CheckShimCompiler.cmake)
include(cmake/CompileOptions.cmake)

# The build tree has the layout of an installation, so one launcher serves both.
set(FERRY_BINDIR bin)
set(FERRY_LIBDIR lib)
set(FERRY_STAND_IN_DIR libexec/ferry)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_LIBDIR}")
configure_file(cmake/config.h.in generated/plugin/config.h ESCAPE_QUOTES @ONLY)

# The part of translation/ that needs no LLVM. It is built without LLVM's include
# folder, which is what keeps it so.
file(GLOB_RECURSE plan_sources CONFIGURE_DEPENDS
  translation/plan/*.c translation/support/*.c)
list(FILTER plan_sources EXCLUDE REGEX "/translation/support/ir[^/]*$")
add_library(FerryPlan STATIC ${plan_sources} plugin/options.c plugin/tool_names.c)

# Everything in the plugin, as objects that a fuzzer can link too.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  translation/*.c dialect-registration/*.c dialect-registration/*.cpp)
file(GLOB hook_sources CONFIGURE_DEPENDS plugin/*.c plugin/*.cpp)
list(APPEND core_sources ${hook_sources})
list(REMOVE_ITEM core_sources ${plan_sources}
  "${PROJECT_SOURCE_DIR}/plugin/options.c" "${PROJECT_SOURCE_DIR}/plugin/tool_names.c")
add_library(FerryCore OBJECT ${core_sources})
target_link_libraries(FerryCore PUBLIC FerryPlan FerryMLIR)

add_library(FerryPlugin SHARED)
target_link_libraries(FerryPlugin PRIVATE FerryCore)
# Few exported symbols and no dead code keep the time to load it short.
target_link_options(FerryPlugin PRIVATE
  LINKER:--gc-sections,--exclude-libs,ALL,-z,nodelete
  $<$<NOT:$<BOOL:${FERRY_SANITIZE}>>:LINKER:-z,defs>)
set_target_properties(FerryPlugin PROPERTIES
  PREFIX "" INSTALL_RPATH "${FERRY_LLVM_LIBDIR}")

# Every child of flang inherits this one, so it needs nothing but libc.
add_library(FerryPreload MODULE plugin/preload/preload.c plugin/tool_names.c)
target_compile_options(FerryPreload PRIVATE -fno-sanitize=all)
target_link_options(FerryPreload PRIVATE -fno-sanitize=all -Qunused-arguments)
target_link_libraries(FerryPreload PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(FerryPreload PROPERTIES PREFIX "")

file(GLOB launcher_sources CONFIGURE_DEPENDS plugin/launcher/*.c)
add_executable(ferry ${launcher_sources})
target_link_libraries(ferry PRIVATE FerryPlan)
set_target_properties(ferry PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_BINDIR}")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}")
foreach(tool IN ITEMS mlir-translate mlir-opt flang flang-new)
  foreach(name IN ITEMS ${tool} ${tool}-${FERRY_LLVM_MAJOR})
    file(CREATE_LINK ../../${FERRY_BINDIR}/ferry
      "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}/${name}" SYMBOLIC)
  endforeach()
endforeach()

include(cmake/Install.cmake)

# man finds it beside any bin folder on PATH.
configure_file(docs/ferry.1 share/man/man1/ferry.1 COPYONLY)

option(BUILD_TESTING "Build Ferry's tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
