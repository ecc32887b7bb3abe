# The flags that all of Ferry is built with, and FerryMLIR, which a target links
# to use the C and C++ APIs of MLIR and LLVM.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Kind of build" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -ffunction-sections -fdata-sections
  "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

# Full debug information for MLIR's headers would be most of the plugin's size.
# Debian 12's valgrind gives up on a process that holds clang's DWARF 5.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -gdwarf-4 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O2 -gdwarf-4 -g1")
# The shim must see MLIR's classes as MLIR's own build did.
string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions")
if(NOT FERRY_LLVM_HAS_RTTI)
  string(APPEND CMAKE_CXX_FLAGS " -fno-rtti")
endif()
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${FERRY_LLVM_HAS_ASSERTIONS}>,-U,-D>NDEBUG>)

option(FERRY_SANITIZE "Build with ASan, UBSan and assertions" OFF)
if(FERRY_SANITIZE)
  include(cmake/Sanitize.cmake)
endif()

# libMLIR.so lacks the C API. Its archives are named by path, because their CMake
# targets would bring in a second, static copy of MLIR.
add_library(FerryMLIR INTERFACE)
target_include_directories(FerryMLIR SYSTEM INTERFACE "${FERRY_LLVM_INCLUDEDIR}")
foreach(part IN ITEMS Target Conversion Transforms Interfaces OpenMP LLVM Func Arith IR)
  target_link_libraries(FerryMLIR INTERFACE "${FERRY_LLVM_LIBDIR}/libMLIRCAPI${part}.a")
endforeach()
target_link_libraries(FerryMLIR INTERFACE
  "${FERRY_LLVM_LIBDIR}/libMLIR.so" "${FERRY_LLVM_LIBDIR}/libLLVM.so")
