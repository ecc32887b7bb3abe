"""Writes a program whose kernel has 22 descriptors of 24 words each."""

NAMES = [f"a{i}" for i in range(22)]
FIRST = "(1, 1, 1, 1, 1, 1, 1)"

print("integer :: total")
for name in NAMES:
    print(f"integer, allocatable :: {name}(:, :, :, :, :, :, :)")
for number, name in enumerate(NAMES):
    print(f"allocate({name}{FIRST}, source={number})")
print("!$omp target map(from: total)\ntotal = 0")
for name in NAMES:
    print(f"total = 2*total + {name}{FIRST}")
expected = sum(number << (len(NAMES) - 1 - number) for number in range(len(NAMES)))
print(f"!$omp end target\nif (total == {expected}) print '(a)', 'PASS'\nend")
