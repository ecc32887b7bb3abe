# MLIR identifies a trait by the compiler's spelling of its type, and clang++ and
# g++ spell some differently. A shim from the other family would build, and then
# see omp.target without its traits. The spellings in MLIR's own libraries tell
# which family built them. plugin/registration.cpp checks again when loading.

file(STRINGS "${FERRY_LLVM_LIBDIR}/libMLIRCAPIIR.a" spelling
  REGEX "DesiredTypeName = " LIMIT_COUNT 1)
if(spelling MATCHES "with DesiredTypeName")
  set(family GNU)
  set(compiler g++)
else()
  set(family Clang)
  set(compiler clang++-${FERRY_LLVM_MAJOR})
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL family)
  ferry_refuse("MLIR was built by ${family} but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID}: configure a fresh build folder with "
    "-DCMAKE_CXX_COMPILER=${compiler}")
endif()
