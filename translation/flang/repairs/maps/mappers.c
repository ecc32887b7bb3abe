/* For each element, such a mapper maps the data of the allocatable components,
 * and attaches them. It maps nothing within the element, because a program may
 * have made only a section of the array resident. The runtime would allocate
 * the pieces of the other elements one by one, and take the first for the
 * array. An attachment it simply skips there.
 *
 * A launch pays for each component, even for a resident one. So a type has a
 * mapper for each set of components that some region reaches. */
#include "translation/flang/repairs/maps/mappers.h"
#include "translation/flang/repairs/map_ops.h"

#include <ctype.h>
#include <string.h>

/* Those declare a variable without a name. */
bool ferry_is_flangs_mapper(MlirOperation mapper) {
  MlirOperation first =
      mlirBlockGetFirstOperation(ferry_entry_block(mapper, 0));
  return ferry_op_is(first, "hlfir.declare") &&
         !ferry_string_attribute(first, "uniq_name").length;
}

static MlirOperation find_declared(const Site *site, const char *scope,
                                   size_t length, const RecordType *record) {
  const char *type = strrchr(record->name, 'T');
  const char *symbol = ferry_format(site->arena, "_QQ%.*s%s_omp_default_mapper",
                                    (int)length, scope, type ? type + 1 : "");
  MlirOperation mapper = mlirSymbolTableLookup(
      site->symbols, mlirStringRefCreateFromCString(symbol));
  if (!ferry_op_is(mapper, "omp.declare_mapper") ||
      ferry_type_attribute(mapper, "type").ptr != record->type.ptr)
    return (MlirOperation){0};
  return ferry_is_flangs_mapper(mapper) ? (MlirOperation){0} : mapper;
}

/* It is of a scope around the target, or of the type's. In a symbol, a capital
 * begins each scope. */
MlirOperation ferry_declared_mapper(const Site *site,
                                    const RecordType *record) {
  MlirStringRef function =
      ferry_string_attribute(ferry_ancestor(site->op, "func.func"), "sym_name");
  char *scopes = ferry_format(site->arena, "%s",
                              ferry_text_begins(function, "_Q") &&
                                      !ferry_text_begins(function, "_QQ")
                                  ? function.data + 2
                                  : "F");
  if (strchr(scopes, 'P'))
    *strchr(scopes, 'P') = 'F';
  for (size_t length = strlen(scopes); length; --length) {
    if (scopes[length] && !isupper((unsigned char)scopes[length]))
      continue;
    MlirOperation mapper = find_declared(site, scopes, length, record);
    if (mapper.ptr)
      return mapper;
  }
  const char *type = strrchr(record->name, 'T');
  return type ? find_declared(site, record->name + 2,
                              (size_t)(type - record->name - 2), record)
              : (MlirOperation){0};
}

bool ferry_is_deep(Records *records, const Reach *reach) {
  if (!reach || !reach->record)
    return false;
  if (ferry_declared_mapper(records->site, reach->record).ptr)
    return true;
  for (size_t i = 0; i < reach->record->fields.count; ++i) {
    const Reach *part = ferry_reach_of_field(records, reach, i);
    if (part && (part->is_followed || ferry_is_deep(records, part)))
      return true;
  }
  return false;
}

/* The reached components as a text, so that equal needs share a mapper. */
static const char *spell(Records *records, const Reach *reach) {
  const char *text = "";
  if (reach->is_whole)
    return ".all";
  for (size_t i = 0; i < reach->record->fields.count; ++i) {
    const Reach *part = reach->fields[i];
    if (ferry_is_deep(records, part))
      text = ferry_format(records->site->arena, "%s.%zu%s.end", text, i,
                          spell(records, part));
    else if (part && part->is_followed)
      text = ferry_format(records->site->arena, "%s.%zu.end", text, i);
  }
  return text;
}

static void push(Arena *arena, Values *maps, MlirOperation map) {
  if (map.ptr)
    *FERRY_PUSH(arena, *maps) = mlirOperationGetResult(map, 0);
}

const char *ferry_type_label(const RecordType *record) {
  const char *type = strrchr(record->name, 'T');
  return type ? type + 1 : record->name;
}

static void map_allocatable(Records *records, MlirValue descriptor,
                            const char *name, const RecordField *field,
                            const Reach *reach, Values *maps,
                            MlirOperation end) {
  Arena *arena = records->site->arena;
  MlirOperation data = ferry_insert_data_map(records, descriptor, field, end);
  ferry_set_map_label(data, name);
  ferry_set_parsed(data, "ferry.data_alone", "unit");
  MlirOperation attach = ferry_copy_map(data);
  ferry_set_map_type(attach, "always|attach|ref_ptr");
  push(arena, maps, data);
  push(arena, maps, ferry_deepen(records, data, reach));
  push(arena, maps, attach);
}

static void give_mapper(Records *records, MlirOperation map,
                        const Reach *reach);

static void map_components(Records *records, MlirValue record,
                           const char *owner, const Reach *reach, Values *maps,
                           MlirOperation end) {
  const Site *site = records->site;
  for (size_t i = 0; i < reach->record->fields.count; ++i) {
    const RecordField *field = &reach->record->fields.items[i];
    const Reach *part = ferry_reach_of_field(records, reach, i);
    if (!part || (!part->is_followed && !ferry_is_deep(records, part)))
      continue;
    MlirValue address = ferry_insert_field(records, record, i, field, end);
    const char *name = ferry_format(site->arena, "%s%%%s", owner, field->name);
    if (part->is_followed) {
      map_allocatable(records, address, name, field, part, maps, end);
    } else if (field->is_array ||
               ferry_declared_mapper(site, part->record).ptr) {
      MlirOperation map = ferry_insert_field_map(address, field, end);
      ferry_set_map_label(map, name);
      give_mapper(records, map, part);
      push(site->arena, maps, map);
    } else {
      map_components(records, address, name, part, maps, end);
    }
  }
}

static void write_mapper(Records *records, MlirAttribute symbol,
                         const Reach *reach) {
  const Site *site = records->site;
  MlirType type = reach->record->type;
  MlirType address = ferry_reference_to(records, reach->record);
  MlirLocation loc = mlirOperationGetLocation(site->op);
  MlirBlock body = mlirBlockCreate(1, &address, &loc);
  MlirRegion region = mlirRegionCreate();
  mlirRegionAppendOwnedBlock(region, body);
  MlirOperationState state = ferry_begin_op("omp.declare_mapper", site->op);
  ferry_add_attribute(&state, "sym_name", symbol);
  ferry_add_attribute(&state, "type", mlirTypeAttrGet(type));
  mlirOperationStateAddOwnedRegions(&state, 1, &region);
  /* It is listed first, so that a recursive type finds it. */
  mlirSymbolTableInsert(site->symbols, mlirOperationCreate(&state));

  state = ferry_begin_op("omp.declare_mapper.info", site->op);
  MlirOperation end = mlirOperationCreate(&state);
  mlirBlockAppendOwnedOperation(body, end);
  Values maps = {0};
  map_components(records, mlirBlockGetArgument(body, 0),
                 ferry_type_label(reach->record), reach, &maps, end);
  mlirOperationSetOperands(end, (intptr_t)maps.count, maps.items);
}

static void give_mapper(Records *records, MlirOperation map,
                        const Reach *reach) {
  const Site *site = records->site;
  MlirContext context = mlirOperationGetContext(site->op);
  MlirOperation declared = ferry_declared_mapper(site, reach->record);
  MlirStringRef name = declared.ptr
                           ? ferry_string_attribute(declared, "sym_name")
                           : mlirStringRefCreateFromCString(ferry_format(
                                 site->arena, "%s.reached%s",
                                 reach->record->name, spell(records, reach)));
  if (!mlirSymbolTableLookup(site->symbols, name).ptr)
    write_mapper(records, mlirStringAttrGet(context, name), reach);
  ferry_set_attribute(map, "mapper_id",
                      mlirFlatSymbolRefAttrGet(context, name));
}

MlirOperation ferry_deepen(Records *records, MlirOperation map,
                           const Reach *reach) {
  const Site *site = records->site;
  if (ferry_has_attribute(map, "mapper_id") || !ferry_is_deep(records, reach))
    return (MlirOperation){0};
  if (ferry_declared_mapper(site, reach->record).ptr) {
    give_mapper(records, map, reach);
    return (MlirOperation){0};
  }
  MlirOperation copy = ferry_copy_map(map);
  give_mapper(records, copy, reach);
  return copy;
}
