# For each kind of GPU, four libraries of bitcode for no processor in particular:
#   libompdevice.a  the OpenMP entry points, for an LLVM that has none
#   support.bc      what kernels need of the C and Fortran libraries
#   shared.bc       what replaces parts of that in a shared library
#   math.bc         mathematics, with the parts of libclc that it calls

find_path(FERRY_LIBCLC_DIR nvptx64--.bc
  HINTS "${FERRY_LLVM_LIBDIR}/../share/clc" "${FERRY_LLVM_LIBDIR}/clc"
  PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc DOC "The folder of libclc's bitcode")
if(NOT FERRY_LIBCLC_DIR)
  ferry_refuse("cannot find libclc, the GPUs' mathematics: install libclc-${FERRY_LLVM_MAJOR} "
    "(./build.sh does) or pass -DFERRY_LIBCLC_DIR=FOLDER")
endif()

set(flags -std=gnu11 -ffreestanding -nogpulib -fconvergent-functions -fvisibility=hidden
  -ffp-contract=off -Wall -Wextra -Wno-unused-parameter -Wno-unknown-cuda-version)
set(nvptx64-nvidia-cuda_flags --target=nvptx64-nvidia-cuda -march= --cuda-feature=+ptx63)
set(nvptx64-nvidia-cuda_libclc nvptx64--.bc)
set(amdgcn-amd-amdhsa_flags --target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none)
set(amdgcn-amd-amdhsa_libclc amdgcn-amd-amdhsa.bc)

# Compiles the C files of some folders, and gives the list of the results.
function(ferry_compile_for_gpu results triple)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns})
  set(all)
  foreach(source IN LISTS sources)
    string(REPLACE / - name "${source}")
    set(result "${CMAKE_CURRENT_BINARY_DIR}/${triple}/${name}.bc")
    add_custom_command(OUTPUT "${result}" DEPENDS ${source} DEPFILE "${result}.d" VERBATIM
      COMMENT "Building ${source} for ${triple}"
      COMMAND "${FERRY_LLVM_BINDIR}/clang" ${${triple}_flags} ${flags} -O2 -emit-llvm
        "-I${PROJECT_SOURCE_DIR}" "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
        -MD -MF "${result}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${result}")
    list(APPEND all "${result}")
  endforeach()
  set(${results} "${all}" PARENT_SCOPE)
endfunction()

foreach(triple IN ITEMS nvptx64-nvidia-cuda amdgcn-amd-amdhsa)
  set(folder "${PROJECT_BINARY_DIR}/${FERRY_DEVICE_LIBDIR}/${triple}")
  set(link "${FERRY_LLVM_BINDIR}/llvm-link")
  set(libclc "${FERRY_LIBCLC_DIR}/${${triple}_libclc}")
  file(MAKE_DIRECTORY "${folder}" "${CMAKE_CURRENT_BINARY_DIR}/${triple}")

  ferry_compile_for_gpu(parts ${triple} openmp)
  add_custom_command(OUTPUT "${folder}/libompdevice.a" DEPENDS ${parts} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${folder}/libompdevice.a"
    COMMAND "${FERRY_LLVM_BINDIR}/llvm-ar" qcs "${folder}/libompdevice.a" ${parts})

  ferry_compile_for_gpu(parts ${triple} libc fortran)
  add_custom_command(OUTPUT "${folder}/support.bc" DEPENDS ${parts} VERBATIM
    COMMAND "${link}" ${parts} -o "${folder}/support.bc")

  ferry_compile_for_gpu(parts ${triple} shared)
  add_custom_command(OUTPUT "${folder}/shared.bc" DEPENDS ${parts} VERBATIM
    COMMAND "${link}" ${parts} -o "${folder}/shared.bc")

  # libclc is for OpenCL's triples, which differ from these only in name.
  ferry_compile_for_gpu(parts ${triple} math)
  add_custom_command(OUTPUT "${folder}/math.bc" DEPENDS ${parts} "${libclc}" VERBATIM
    COMMAND "${link}" ${parts} -o ${triple}/math.bc
    COMMAND "${link}" --only-needed --internalize --suppress-warnings ${triple}/math.bc
      "${libclc}" -o "${folder}/math.bc")

  set(libraries libompdevice.a support.bc shared.bc math.bc)
  list(TRANSFORM libraries PREPEND "${folder}/")
  add_custom_target(FerryDevice-${triple} DEPENDS ${libraries})
  add_dependencies(FerryRuntime FerryDevice-${triple})
  install(FILES ${libraries} DESTINATION ${FERRY_DEVICE_LIBDIR}/${triple})
endforeach()

# Never built: it gives editors and clang-tidy the flags of these sources.
add_library(FerryDeviceSources OBJECT EXCLUDE_FROM_ALL)
ferry_add_folders(FerryDeviceSources .)
target_compile_options(FerryDeviceSources PRIVATE ${nvptx64-nvidia-cuda_flags} ${flags})
set_target_properties(FerryDeviceSources PROPERTIES C_EXTENSIONS ON)
