# The simulated GPU has the name under which libomptarget loads NVIDIA's driver,
# so it lies in a folder that only simulated programs search.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(FerrySimulator SHARED ${sources})
ferry_add_folders(FerrySimulator driver)
# This must come before libomptarget when a symbol is looked up, so it goes into
# the library that a program names and that in turn depends on the simulator.
target_sources(FerrySimulator INTERFACE interpose/libomptarget.c)
set_target_properties(FerrySimulator PROPERTIES
  OUTPUT_NAME cuda
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${FERRY_LIBDIR}/ferry/simulator")
target_link_libraries(FerrySimulator PRIVATE ${CMAKE_DL_LIBS} pthread)
target_link_options(FerrySimulator PRIVATE LINKER:-z,defs LINKER:-Bsymbolic)
# The driver's functions take parameters that mean nothing to a simulator.
target_compile_options(FerrySimulator PRIVATE -Wno-unused-parameter)
add_dependencies(FerryRuntime FerrySimulator)

install(TARGETS FerrySimulator DESTINATION ${FERRY_LIBDIR}/ferry/simulator)
