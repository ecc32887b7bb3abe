/* Output and exit for a shared library's kernels on NVIDIA GPUs, in place of
 * libc/host.c. libomptarget serves only the image that it loaded last, and any
 * other would wait for ever. So these leave the server to the program's own
 * image, and use the driver's printf, which has one stream and no status. */
#include "runtime/device/libc/libc.h"

#ifdef __NVPTX__
/* Unlike C's, it takes the address of its arguments. */
int driver_printf(const char *format, const void *arguments) __asm__("vprintf");

/* The driver takes a string that ends in a zero. */
void __ferry_write(Stream stream, Text text) {
  char *string = malloc(text.length + 1);
  if (!string)
    __builtin_trap();
  memcpy(string, text.bytes, text.length);
  string[text.length] = '\0';
  driver_printf("%s", (const void *)&string);
  free(string);
}

void __ferry_exit(int status, const Text *pieces, int count) {
  for (int i = 0; i < count; i++)
    __ferry_write(STANDARD_ERROR, pieces[i]);
  __builtin_trap();
}
#endif
