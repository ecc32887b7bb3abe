# What the sanitizer and the profiler share. It names no OpenMP library, because
# the profiler is also loaded into processes that have none.
add_library(FerryObserve OBJECT)
ferry_add_folders(FerryObserve .)
# OMPT's callbacks take parameters that no client needs.
target_compile_options(FerryObserve PRIVATE -Wno-unused-parameter)
# libomp's headers lie among clang's own.
target_compile_options(FerryObserve PUBLIC
  "-idirafter${FERRY_LLVM_LIBDIR}/clang/${FERRY_LLVM_MAJOR}/include")
target_compile_definitions(FerryObserve PRIVATE
  FERRY_OFFLOAD_SONAME="libomptarget.so.${FERRY_LLVM_SOVERSION}")
target_link_libraries(FerryObserve PUBLIC ${CMAKE_DL_LIBS} pthread)
