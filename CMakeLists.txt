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
set(FERRY_DEVICE_LIBDIR ${FERRY_LIBDIR}/ferry)
set(FERRY_SIMULATOR_DIR ${FERRY_DEVICE_LIBDIR}/simulator)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_LIBDIR}")
configure_file(cmake/config.h.in generated/plugin/config.h ESCAPE_QUOTES @ONLY)

# Adds the sources in the given folders, and in all below them, to a target.
function(ferry_add_folders target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.c" "${folder}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# Makes FOLDER/NAME among the stand-ins a link to one of Ferry's programs.
function(ferry_add_stand_in path program)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}/${folder}")
  file(CREATE_LINK ../../../${program} "${PROJECT_BINARY_DIR}/${FERRY_STAND_IN_DIR}/${path}" SYMBOLIC)
endfunction()

add_subdirectory(translation)
add_subdirectory(dialect-registration)
add_subdirectory(plugin)
add_subdirectory(runtime)
add_subdirectory(tools/ferry)
add_subdirectory(tools/link)

include(cmake/Install.cmake)

# man finds it beside any bin folder on PATH.
configure_file(docs/ferry.1 share/man/man1/ferry.1 COPYONLY)

option(BUILD_TESTING "Build Ferry's tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
