/* The options arrive in the environment, and are served just before a module is
 * translated. */

#include "plugin/requests.h"

#include "mlir-c/Diagnostics.h"
#include "plugin/options.h"

bool ferry_serve_requests(MlirOperation module) {
  Options options = {0};
  if (ferry_add_inherited_options(&options))
    return true;
  mlirEmitError(mlirOperationGetLocation(module),
                "cannot read " FERRY_OPTIONS_VARIABLE
                "; it takes the options that ferry --help lists");
  return false;
}
