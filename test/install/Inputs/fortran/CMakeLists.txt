cmake_minimum_required(VERSION 3.25)
project(Solver Fortran)

add_compile_options(-fopenmp -fopenmp-targets=x86_64-pc-linux-gnu)
add_link_options(-fopenmp -fopenmp-targets=x86_64-pc-linux-gnu)

add_library(kernels STATIC fill.f90 scale.f90)
add_executable(solver main.f90)
target_link_libraries(solver PRIVATE kernels)
