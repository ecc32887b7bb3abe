/* Constructs in a target region that libomp runs. */
#include "translation/emit/emitter.h"

bool ferry_forward_loop(Unit *unit, MlirOperation op) {
  return ferry_shim_forward(unit->shim, op);
}
bool ferry_forward_teams(Unit *unit, MlirOperation op) {
  return ferry_shim_forward(unit->shim, op);
}
void ferry_limit_teams(Emitter *e, const Bindings *b) { (void)e, (void)b; }
