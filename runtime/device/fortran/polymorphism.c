/* Dynamic types. A type is known by the address of its description, and a
 * variable that comes from the host has the host's. Ferry has the questions
 * below asked with the device's: see repairs/kernels/dynamic_types.c. */
#include "runtime/device/fortran/types.h"
#include "runtime/device/openmp/environment.h"

/* This device's address for one of either side, or null if it is not listed. */
static const void *device_address(const void *address) {
  const AddressPair *pairs = __omp_rtl_device_environment.addresses;
  for (uint64_t i = 0; i < __omp_rtl_device_environment.address_count; i++)
    if (pairs[i].host == address || pairs[i].device == address)
      return pairs[i].device;
  return NULL;
}

/* With no `problem`, an address that is not listed stays as it is. */
static const void *adopt(const void *address, const char *problem,
                         Statement where) {
  const void *own = address ? device_address(address) : NULL;
  if (address && !own && problem)
    __ferry_crash(where, problem);
  return own ? own : address;
}

const RecordType *__ferry_own_type(const RecordType *type) {
  return adopt(type, NULL, (Statement){0});
}

/* repairs/kernels/lookups.c has the next three for the CPU device. */
#define LOOKUP_PARAMETERS                                                      \
  int index, const char *problem, const char *file, int line

const void *__ferry_adopt_procedure(const void *procedure, LOOKUP_PARAMETERS) {
  return adopt(procedure, problem, (Statement){file, line});
}

const void *__ferry_adopt_type(Descriptor *copy, LOOKUP_PARAMETERS) {
  const RecordType **slot = type_slot(copy);
  if (slot)
    *slot = adopt(*slot, problem, (Statement){file, line});
  return slot ? *slot : NULL;
}

const void *__ferry_check_binding(const RecordType *type, LOOKUP_PARAMETERS) {
  const void *procedure = type->bindings[index].procedure;
  if (!procedure)
    __ferry_crash((Statement){file, line}, problem);
  return procedure;
}

void __ferry_set_type(Descriptor *array, const RecordType *type) {
  array->type = type ? TYPE_RECORD : TYPE_NONE;
  array->element_size = type ? type->size : 0;
  if (type_slot(array))
    *type_slot(array) = type;
}

void __ferry_set_intrinsic_type(Descriptor *array, int category, int kind) {
  __ferry_set_type(array, NULL);
  array->type = type_code(category, kind);
  array->element_size = (size_t)kind * (category == CATEGORY_COMPLEX ? 2 : 1);
}

/* Flang also says that a type needs finalisation if a component is polymorphic,
 * so the declared types within it are searched. A GPU's stack must have a known
 * size, so this does not recurse. */
__attribute__((noinline)) static bool has_final(const RecordType *type) {
  enum { DEEPEST = 16, FIRST_FINAL = 7 }; /* Its bit in `special_set`. */
  struct {
    const RecordType *type;
    int64_t next;
  } path[DEEPEST] = {{type, 0}};
  for (int depth = 0; depth >= 0;) {
    type = path[depth].type;
    if (type->special_set >> FIRST_FINAL || depth + 1 == DEEPEST)
      return true;
    if (path[depth].next == type->component_count) {
      depth--;
      continue;
    }
    const Component *component = &type->components[path[depth].next++];
    bool is_new = component->genre != POINTER && component->type &&
                  !component->type->needs_no_finalization;
    for (int i = 0; i <= depth; i++)
      is_new &= path[i].type != component->type;
    if (is_new) {
      path[++depth].type = component->type;
      path[depth].next = 0;
    }
  }
  return false;
}

void __ferry_refuse_final(const Descriptor *array) {
  const RecordType *type = __ferry_own_type(record_type(array));
  if (type && !type->needs_no_finalization && has_final(type))
    __ferry_fail("a FINAL procedure cannot be called on a GPU");
}

/* The parent is a type's first component. */
bool _FortranAClassIs(const Descriptor *array, const RecordType *ancestor) {
  const RecordType *type = record_type(array);
  while (type && type != ancestor)
    type = type->has_parent ? type->components[0].type : NULL;
  return type != NULL;
}

/* An unlimited polymorphic variable may have no type at all. */
static bool has_type(const Descriptor *array) {
  return array->type != TYPE_NONE &&
         (array->type != TYPE_RECORD || record_type(array));
}

bool _FortranASameTypeAs(const Descriptor *a, const Descriptor *b) {
  return has_type(a) && a->type == b->type && record_type(a) == record_type(b);
}

bool _FortranAExtendsTypeOf(const Descriptor *a, const Descriptor *mold) {
  if (!has_type(mold))
    return true;
  return record_type(mold) ? _FortranAClassIs(a, record_type(mold))
                           : _FortranASameTypeAs(a, mold);
}
