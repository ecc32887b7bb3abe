/* The recipes that flang makes for reducing an array. */
#ifndef FERRY_FLANG_REPAIRS_SHARING_ARRAY_RECIPES_H
#define FERRY_FLANG_REPAIRS_SHARING_ARRAY_RECIPES_H

#include "translation/flang/repairs/hlfir.h"

/* The body of the combiner's loop finds both elements, loads the original's and
 * then the copy's, and ends with the store. */
typedef struct {
  MlirValue initial;  /* the constant that is assigned to a new copy */
  MlirOperation load; /* the first; a null op for any other kind of recipe */
  MlirOperation store;
} ArrayRecipe;

/* array_recipes.c */
ArrayRecipe ferry_read_array_recipe(MlirOperation recipe);
/* Makes `initial` once more, before `place`. */
MlirValue ferry_repeat_constant(MlirValue value, MlirOperation place);
/* Makes a recipe's name unique in the module, and gives a reference to it. */
MlirAttribute ferry_register_recipe(const Site *site, MlirOperation recipe);

/* element_recipes.c */
/* Gives `recipe` one for its elements. `model` is as flang made it. */
void ferry_add_element_recipe(const Site *site, MlirOperation recipe,
                              MlirOperation model);

#endif
