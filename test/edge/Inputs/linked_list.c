/* Offloads lists of several lengths, and counts the nodes that fared well. */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Node {
  struct Node *next;
  int64_t value;
  struct Node *found_at;
} Node;

enum { LONGEST = 500 };

void by_older(Node *head);
void by_newer(Node *head);

static void try_list(void (*offload)(Node *), int length) {
  static Node nodes[LONGEST];
  for (int i = 0; i < length; ++i)
    nodes[i] = (Node){i + 1 < length ? &nodes[i + 1] : NULL, i + 1, NULL};
  offload(nodes);
  int moved = 0, doubled = 0, linked = 0, left = 0;
  for (int i = 0; i < length; ++i) {
    moved += nodes[i].found_at && nodes[i].found_at != &nodes[i];
    doubled += nodes[i].value == 2 * (int64_t)(i + 1);
    linked += nodes[i].next == (i + 1 < length ? &nodes[i + 1] : NULL);
    left += omp_target_is_present(&nodes[i], omp_get_default_device());
  }
  printf("%d nodes: %d on the device, %d doubled, %d linked, %d left\n", length,
         moved, doubled, linked, left);
}

int main(void) {
  for (int newer = 0; newer <= 1; ++newer) {
    try_list(newer ? by_newer : by_older, 1);
    try_list(newer ? by_newer : by_older, 2);
    try_list(newer ? by_newer : by_older, LONGEST);
  }
  return 0;
}
