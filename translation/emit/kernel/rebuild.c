/* Puts a variable together from the parameters that bring it by value: see
 * plan/words.c. LLVM then keeps it in registers, where the region allows. */
#include "translation/emit/construct/emitter.h"

/* The last word is stored whole, even if the object ends within it. */
static LLVMValueRef store_words(Emitter *e, Type type,
                                const LLVMValueRef *words) {
  Unit *unit = e->unit;
  uint64_t width = e->construct->pointer_size;
  uint64_t count = ferry_count_words(e->construct, type.size);
  LLVMValueRef storage = ferry_alloca(e,
                                      type.size % width || !type.handle
                                          ? LLVMArrayType2(unit->size, count)
                                          : ferry_type(e, type),
                                      "omp.rebuilt");
  LLVMSetAlignment(ferry_without_cast(storage),
                   (unsigned)(type.alignment > width ? type.alignment : width));
  for (uint64_t i = 0; i < count; ++i) {
    LLVMValueRef field =
        ferry_offset(unit, storage, ferry_i64(unit, (int64_t)(i * width)));
    LLVMSetAlignment(LLVMBuildStore(unit->builder, words[i], field),
                     (unsigned)width);
  }
  return storage;
}

/* The slots come first, and the data last. A miss follows the host's value of
 * its pointer. */
LLVMValueRef ferry_rebuild(Emitter *e, const Param *params,
                           const LLVMValueRef *values, size_t count) {
  Unit *unit = e->unit;
  LLVMBuilderRef builder = unit->builder;
  const Map *map = params->map;
  uint64_t width = e->construct->pointer_size;
  LLVMValueRef *words =
      FERRY_NEW(&e->arena, LLVMValueRef, map->type.size / width + 1);
  size_t i = 0;
  for (; i < count && params[i].kind != PARAM_DATA; ++i) {
    LLVMValueRef *word = &words[params[i].offset / width];
    if (params[i].kind == PARAM_MISS) {
      LLVMValueRef is_missed =
          LLVMBuildICmp(builder, LLVMIntEQ, *word, values[i], "");
      LLVMValueRef of_host = ferry_convert(unit, values[i - 1], unit->ptr);
      *word = LLVMBuildSelect(builder, is_missed, of_host, *word, "");
    } else if (!*word) {
      *word = values[i];
    }
  }
  if (map->data_size)
    words[0] =
        store_words(e,
                    (Type){.size = map->data_size,
                           .alignment = map->base_address->type.alignment},
                    values + i);
  return store_words(e, map->type, words);
}
