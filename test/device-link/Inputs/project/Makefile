FLAGS = -fopenmp --offload-arch=sm_90

program: routines.o kernels.o main.o
	flang $(FLAGS) $^ -o $@

%.o: %.f90
	flang $(FLAGS) -O2 -c $<
