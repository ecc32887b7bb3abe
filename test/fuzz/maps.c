/* Types, addresses, bounds and maps, in the spellings of all generations. */
#include "test/fuzz/generator.h"

#include <string.h>

#define POINTER "!llvm.ptr"

const char *any_type(Generator *g) {
  if (one_in(g, 40))
    return one_of(g, "!llvm.func<void ()>|!llvm.void|index|tensor<2xi32>|none|"
                     "!llvm.struct<\"hidden\", opaque>|vector<[4]xi32>|i0|"
                     "!llvm.array<4294967296 x !llvm.array<4294967296 x i8>>|"
                     "memref<4xf32>|!llvm.target<\"a\">|complex<f32>|ui8|"
                     "!llvm.array<2 x !llvm.struct<\"hidden\", opaque>>|"
                     "!llvm.array<1099511627776 x i64>|f8E5M2|vector<2x2xi8>");
  return one_of(g, "i32|!record|!box|!box1|!grid|f64|!llvm.ptr|!record|!box1|"
                   "i1|i24|i128|f80|!llvm.array<0 x i32>|!llvm.struct<()>|"
                   "!llvm.array<3 x !record>|vector<3xf32>|!c_ptr|!buffer|"
                   "!llvm.struct<packed (i8, i32)>|!llvm.array<5 x i8>|"
                   "!llvm.ptr<1>|!llvm.struct<(i64)>");
}

static Ssa write_integer(Generator *g) {
  const char *type = one_of(g, "i64|i64|i32|index|i8|i128|i1");
  bool is_wide = !strcmp(type, "i64") || !strcmp(type, "i128");
  const char *number = one_of(g, "0|1|2|3|4|9|-1|-2|100");
  if (is_wide && one_in(g, 4))
    number = one_of(g, "9223372036854775807|-9223372036854775808|4294967296|"
                       "2147483647|-2147483649|4611686018427387904");
  bool is_index = !strcmp(type, "index");
  Ssa value = define(g, is_index ? "i64" : type);
  say(g, "llvm.mlir.constant(%s : %s) : %s\n",
      strcmp(type, "i1") ? number : "1", type, value.type);
  return value;
}

static Ssa write_field(Generator *g, Ssa base, const char *step) {
  Ssa field = define(g, base.type);
  size_t length = strcspn(step, " ");
  say(g, "llvm.getelementptr %%v%d%.*s : (%s) -> %s,%s\n", base.number,
      (int)length, step, base.type, base.type, step + length);
  return field;
}

static Ssa write_pointer(Generator *g, const Scope *scope) {
  unsigned kind = scope->pointers.count ? pick(g, 7) : 1;
  Ssa base = scope->pointers.count ? any(g, &scope->pointers) : (Ssa){0};
  if (kind == 0)
    return write_field(g, base,
                       one_of(g, "[0,0] !box|[0,1] !record|[0,1] !buffer|"
                                 "[-3] i8|[2147483] !grid|[0,1,2] !grid"));
  if (kind == 2 && !g->is_amdgpu) {
    Ssa count = define(g, "i64");
    say(g, "llvm.mlir.constant(1 : i64) : i64\n");
    Ssa cell = define(g, POINTER);
    say(g, "llvm.alloca %%v%d x %s : (i64) -> !llvm.ptr\n", count.number,
        one_of(g, "i32|!record|!box1|!grid {bindc_name = \"x\"}"));
    return cell;
  }
  Ssa index = any(g, &scope->integers);
  Ssa value = define(g, kind == 3 ? base.type : POINTER);
  if (kind == 3)
    say(g, "llvm.getelementptr %%v%d[%%v%d] : (%s, %s) -> %s, !record\n",
        base.number, index.number, base.type, index.type, base.type);
  else if (kind == 4)
    say(g, "llvm.load %%v%d : %s -> !llvm.ptr\n", base.number, base.type);
  else if (kind == 5)
    say(g, "llvm.mlir.%s : !llvm.ptr\n", one_of(g, "zero|undef|poison"));
  else
    say(g, "llvm.mlir.addressof @%s : !llvm.ptr\n",
        one_of(g, "first|second|first|second|callee"));
  return value;
}

void fill_scope(Generator *g, Scope *scope) {
  for (unsigned n = 1 + pick(g, 4); n; --n)
    remember(&scope->integers, write_integer(g));
  for (unsigned n = 1 + pick(g, 3); n; --n)
    remember(&scope->pointers, write_pointer(g, scope));
  Ssa pointer = any(g, &scope->pointers);
  scope->condition = define(g, "i1");
  if (one_in(g, 3))
    say(g, "llvm.mlir.constant(%s) : i1\n", one_of(g, "true|false"));
  else
    say(g, "llvm.load %%v%d : %s -> i1\n", pointer.number, pointer.type);
}

static Ssa write_bounds(Generator *g, const Scope *scope) {
  static const char *const keywords[] = {"lower_bound", "upper_bound", "extent",
                                         "stride", "start_idx"};
  Ssa bounds = define(g, "!omp.map_bounds_ty");
  say(g, "omp.map.bounds");
  unsigned present = pick(g, 32);
  present |= (present & 6) || one_in(g, 30) ? 0 : 2;
  for (unsigned i = 0; i < 5; ++i)
    if (present >> i & 1)
      say_operands(g, keywords[i], &(Values){{any(g, &scope->integers)}, 1});
  say(g, " %s\n",
      one_of(g, "|||{stride_in_bytes = true}|stride_in_bytes(true)"));
  return bounds;
}

/* What a map's owner decides about it. */
typedef struct {
  Ssa address, slot;
  const char *type, *words;
  int depth;
} Request;

static Ssa write_map(Generator *g, Scope *scope, Request r, Values *listed);

/* Members of !record with their paths, or whatever is at hand. */
static Ssa write_member(Generator *g, Scope *scope, Request parent,
                        const char **path, Values *listed) {
  static const struct {
    const char *step, *path, *type;
    bool has_slot;
  } fields[] = {{"[0,0] !record", "0", "i32", false},
                {"[0,0] !box", "0", "f64", true},
                {"[0,1] !record", "1", "!grid", false},
                {"[0,2] !record", "2", "!box1", false},
                {"[0,2,0] !record", "2, 0", "!box1", true},
                {"[0,3] !record", "3", POINTER, true},
                {"[0,3] !record", "3, 0", "i32", false},
                {"[0,1] !buffer", "1", "!buffer", true}};
  unsigned n = pick(g, sizeof fields / sizeof *fields);
  n = strncmp(parent.type, "!box", 4) != 0 || one_in(g, 8) ? n : 1;
  Ssa field = write_field(g, parent.address, fields[n].step);
  Request r = {field, {0}, fields[n].type, parent.words, parent.depth + 1};
  *path = fields[n].path;
  if (fields[n].has_slot) {
    r.slot = field;
    r.address = one_in(g, 3) ? field : parent.address;
  }
  if (one_in(g, 12))
    r.address = any(g, &scope->pointers);
  if (one_in(g, 12))
    r.type = any_type(g);
  if (one_in(g, 20))
    *path = one_of(g, "0|7|-1|1, -1|1, 2, 3|2, 7, 0, 1|9223372036854775807");
  if (scope->maps.count && one_in(g, 16))
    return any(g, &scope->maps);
  return write_map(g, scope, r, listed);
}

static void say_words(Generator *g, Request r) {
  say(g, " map_clauses(%s", one_of(g, r.words));
  while (one_in(g, 4))
    say(g, ", %s",
        one_of(g, "always|close|present|implicit|ompx_hold|ref_ptr|ref_ptee|"
                  "ref_ptr, ref_ptee|ref_ptr_ptee|private|literal|storage|"
                  "return_param|is_device_ptr|attach_always|target_param"));
  if (one_in(g, r.slot.number ? 5 : 100))
    say(g, ", %s",
        one_of(g, "attach, ref_ptr, ref_ptee|attach|always, attach, ref_ptr|"
                  "target_param, private, attach"));
  say(g, ") capture(%s)",
      one_of(g, "ByRef|ByRef|ByRef|ByRef|ByRef|ByCopy|This|VLAType"));
}

static void say_members(Generator *g, const Values *members,
                        const char *const *paths) {
  for (int i = 0; i < members->count; ++i)
    say(g, "%s%%v%d", i ? ", " : " members(", members->items[i].number);
  for (int i = members->count > 1 && one_in(g, 50), first = i;
       i < members->count; ++i)
    say(g, "%s [%s]", i > first ? "," : " :", paths[i]);
  for (int i = 0; i < members->count; ++i)
    say(g, "%s %s", i ? "," : " :", members->items[i].type);
  say(g, "%s", members->count ? ")" : "");
}

static Ssa write_map(Generator *g, Scope *scope, Request r, Values *listed) {
  Values members = {0}, bounds = {0};
  const char *paths[MOST_VALUES] = {0};
  bool is_record = strstr(r.type, "!record") || strstr(r.type, "!b");
  if (r.depth < 3 && one_in(g, is_record && !r.slot.number ? 2 : 12))
    for (unsigned n = 1 + pick(g, 3); n; --n)
      remember(&members,
               write_member(g, scope, r, &paths[members.count], listed));
  while (bounds.count < 4 && one_in(g, 3))
    remember(&bounds, write_bounds(g, scope));

  Ssa map = define(g, r.address.type);
  say(g, "omp.map.info var_ptr(%%v%d : %s, %s)", r.address.number,
      r.address.type, r.type);
  say_words(g, r);
  if (r.slot.number) {
    say(g, " var_ptr_ptr(%%v%d : %s", r.slot.number, r.slot.type);
    if (g->is_new != one_in(g, 12))
      say(g, ", %s", any_type(g));
    say(g, ")");
  }
  if (g->mapper_count && one_in(g, 5))
    say(g, " mapper(@mapper%u)", pick(g, (unsigned)g->mapper_count));
  say_members(g, &members, paths);
  for (int i = 0; i < bounds.count; ++i)
    say(g, "%s%%v%d%s", i ? ", " : " bounds(", bounds.items[i].number,
        i + 1 == bounds.count ? ")" : "");
  bool is_clause = one_in(g, 4);
  if (is_clause)
    say(g, " %s",
        one_of(g, "name(\"a\")|partial_map(true)|name(\"\")|"
                  "name(\"%s;\\00\") has_attach_ptr(true)"));
  say(g, " -> %s", map.type);
  if (!is_clause)
    say(g, " %s",
        one_of(g,
               "|{name = \"x\"}|{partial_map = true}|"
               "{name = \"\\FF\\22;\", partial_map = true}|"
               "{name = \"y\"}|{partial_map = true}|{ferry.pointee_type = 3}"));
  say_location(g);
  say(g, "\n");
  remember(&scope->maps, map);
  if (!r.depth || !one_in(g, 4))
    remember(listed, map);
  return map;
}

Values write_maps(Generator *g, Scope *scope, const char *words) {
  Values listed = {0};
  do {
    Request r = {.address = any(g, &scope->pointers), .words = words};
    r.type = any_type(g);
    if (one_in(g, 5))
      r.slot = one_in(g, 2) ? r.address
               : one_in(g, 3)
                   ? any(g, &scope->pointers)
                   : write_field(g, r.address,
                                 one_of(g, "[0,0] !box1|[0,1] !buffer"));
    if (scope->maps.count && one_in(g, 10))
      remember(&listed, any(g, &scope->maps));
    else
      write_map(g, scope, r, &listed);
  } while (listed.count < 6 && one_in(g, 2));
  if (one_in(g, 2)) {
    Ssa last = listed.items[listed.count - 1];
    listed.items[listed.count - 1] = listed.items[0];
    listed.items[0] = last;
  }
  return listed;
}
