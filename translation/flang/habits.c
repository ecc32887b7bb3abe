/* The one place that asks whether a module is flang's. */
#include "translation/flang/flang.h"

const Habits *ferry_habits_of(MlirOperation module) {
  static const Habits none;
  static const Habits flang = {.describes_arrays = true,
                               .bounds_strings = true,
                               .states_extents = true,
                               .maps_wide_scalars = true,
                               .forgets_link = true,
                               .names_its_variables = true,
                               .counts_from_one = true,
                               .appends_underscore = true,
                               .types_pointers = true,
                               .varies_kernels = true};
  return ferry_has_attribute(module, "fir.defaultkind") ? &flang : &none;
}
