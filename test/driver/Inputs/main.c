/* Prints 42, then shows its arguments and input, and ends as it is told to. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void increment(int *counter);

int main(int argc, char **argv) {
  int counter = 41;
  increment(&counter);
  printf("%d\n", counter);
  for (int i = 1; i < argc; i++) {
    fprintf(stderr, "[%s]\n", argv[i]);
    if (strcmp(argv[i], "echo") == 0)
      putchar(getchar());
    if (strcmp(argv[i], "die") == 0)
      raise(SIGTERM);
    if (strcmp(argv[i], "stop-the-driver") == 0) {
      kill(getppid(), SIGTERM);
      pause();
    }
  }
  return argc - 1;
}
