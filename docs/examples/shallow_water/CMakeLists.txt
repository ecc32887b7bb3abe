cmake_minimum_required(VERSION 3.25)
project(ShallowWater C Fortran)

set(OFFLOAD -fopenmp-targets=x86_64-pc-linux-gnu CACHE STRING
    "The flag that chooses the device, such as --offload-arch=sm_90")
add_compile_options(-fopenmp "$<$<COMPILE_LANGUAGE:Fortran>:-fopenmp-version=52;${OFFLOAD}>")
add_link_options(-fopenmp "$<$<LINK_LANGUAGE:Fortran>:${OFFLOAD}>")

add_library(gauge STATIC gauge.c)
add_library(model SHARED grid.f90 tiles.f90 halo.f90 dynamics.f90)
add_executable(shallow_water main.f90 diagnostics.f90 reference.f90)
target_link_libraries(shallow_water PRIVATE model gauge)
