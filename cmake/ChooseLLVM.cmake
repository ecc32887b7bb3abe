# Finds the one LLVM installation that Ferry is built for and will launch, checks
# its version, and makes its clang the default compiler. Runs before project().

set(FERRY_LLVM_MAJOR 22)
set(LLVM_ROOT "$ENV{LLVM_ROOT}" CACHE PATH
  "Prefix of the LLVM ${FERRY_LLVM_MAJOR} to use; empty to search PATH")

# Stops with one line. CMake leaves a message that starts with a space unwrapped.
function(ferry_refuse)
  string(JOIN "" line ${ARGN})
  message(FATAL_ERROR " ferry: ${line}")
endfunction()

# The variables by which other projects name an LLVM work too.
set(prefix "${LLVM_ROOT}")
foreach(package_dir IN ITEMS "${MLIR_DIR}" "${LLVM_DIR}")
  if(package_dir AND NOT prefix)
    get_filename_component(prefix "${package_dir}/../../.." ABSOLUTE)
  endif()
endforeach()

set(choose "install llvm-${FERRY_LLVM_MAJOR}-dev (./build.sh does) or pass -DLLVM_ROOT=PREFIX")
if(prefix)
  set(llvm_config "${prefix}/bin/llvm-config")
else()
  find_program(llvm_config NAMES llvm-config-${FERRY_LLVM_MAJOR} llvm-config NO_CACHE)
endif()
execute_process(
  COMMAND "${llvm_config}" --version --bindir --libdir --includedir --host-target
    --has-rtti --assertion-mode
  OUTPUT_VARIABLE answers RESULT_VARIABLE status ERROR_QUIET)
if(NOT status EQUAL 0)
  ferry_refuse("cannot run ${llvm_config}: ${choose}")
endif()
string(REPLACE "\n" ";" answers "${answers}")
list(POP_FRONT answers FERRY_LLVM_VERSION FERRY_LLVM_BINDIR FERRY_LLVM_LIBDIR
  FERRY_LLVM_INCLUDEDIR FERRY_HOST_TRIPLE FERRY_LLVM_HAS_RTTI FERRY_LLVM_HAS_ASSERTIONS)

if(NOT FERRY_LLVM_VERSION MATCHES "^(${FERRY_LLVM_MAJOR}\\.[0-9]+)")
  ferry_refuse("${llvm_config} is LLVM ${FERRY_LLVM_VERSION} but Ferry needs LLVM "
    "${FERRY_LLVM_MAJOR}: ${choose}")
endif()
set(FERRY_LLVM_SOVERSION ${CMAKE_MATCH_1})

foreach(library IN ITEMS libMLIR.so libMLIRCAPIIR.a)
  if(NOT EXISTS "${FERRY_LLVM_LIBDIR}/${library}")
    ferry_refuse("${FERRY_LLVM_LIBDIR} has no ${library}: install "
      "libmlir-${FERRY_LLVM_MAJOR}-dev (./build.sh does), or build MLIR with "
      "-DLLVM_LINK_LLVM_DYLIB=ON")
  endif()
endforeach()

if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC} AND EXISTS "${FERRY_LLVM_BINDIR}/clang")
  set(CMAKE_C_COMPILER "${FERRY_LLVM_BINDIR}/clang")
endif()
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND EXISTS "${FERRY_LLVM_BINDIR}/clang++")
  set(CMAKE_CXX_COMPILER "${FERRY_LLVM_BINDIR}/clang++")
endif()
