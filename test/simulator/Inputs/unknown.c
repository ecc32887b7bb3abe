/* A kernel with an instruction that the simulator lacks. */
#include "kernels.h"

int main(void) {
  int id = 0;
  KERNEL(1, 1, map(from : id)) { id = GPU(__nvvm_read_ptx_sreg_pm0()); }
  return id;
}
