cmake_minimum_required(VERSION 3.25)
project(Libraries Fortran)

add_compile_options(-fopenmp --offload-arch=sm_90)
add_link_options(-fopenmp --offload-arch=sm_90)

add_library(routines STATIC routines.f90)
add_library(kernels SHARED kernels.f90)
add_executable(program main.f90)
target_link_libraries(program PRIVATE routines kernels)
