/* Runs the functions of compact.mlir, and prints what each leaves. */
#include <stdio.h>

typedef struct {
  int a, b, c, d;
} Record;

void records(Record *whole, Record *part), twice(Record *whole);
void half_present(Record *record);
int after_a_record(Record *record, int *x);

static void print(const char *name, Record r) {
  printf("%s: %d %d %d %d\n", name, r.a, r.b, r.c, r.d);
}

int main(void) {
  const Record start = {1, 2, 3, 4};
  Record whole = start, part = start;
  records(&whole, &part);
  print("whole", whole);
  print("part", part);
  whole = start;
  twice(&whole);
  print("twice", whole);
  whole = start;
  half_present(&whole);
  print("half_present", whole);
  int x = 6;
  printf("after_a_record: %d\n", after_a_record(&whole, &x));
  return 0;
}
