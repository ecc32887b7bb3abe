add_executable(unit-heap Inputs/heap_threads.c)
target_link_libraries(unit-heap PRIVATE pthread)
add_test(NAME unit-heap COMMAND unit-heap)
