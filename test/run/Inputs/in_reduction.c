#include <stdio.h>

void add_one(int *total);
void add_ten(int *total);

int main(void) {
  int total = 1000, within = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : total)
  {
    for (int i = 0; i < 20; ++i) {
      add_one(&total);
      add_ten(&total);
    }
#pragma omp taskwait
    within = total;
  }
  printf("%d within, %d after\n", within, total);
  return 0;
}
