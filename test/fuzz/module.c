/* A whole module, for the host or a device, and then some damage to its
 * text. */
#include "test/fuzz/generator.h"

#include <stdlib.h>
#include <string.h>

static const char aliases[] =
    "!box = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8)>\n"
    "!box1 = !llvm.struct<(ptr, i64, i32, i8, i8, i8, i8,"
    " array<1 x array<3 x i64>>)>\n"
    "!grid = !llvm.array<4 x array<5 x f32>>\n"
    "!record = !llvm.struct<\"record\", (i32, !grid, !box1, ptr)>\n"
    "!buffer = !llvm.struct<(i64, ptr, ptr)>\n"
    "!c_ptr = !llvm.struct<\"_QM__fortran_builtinsT__builtin_c_ptr\", (i64)>\n"
    "#file = #llvm.di_file<\"a.f90\" in \"\">\n"
    "#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = "
    "DW_LANG_C, file = #file, isOptimized = false, emissionKind = Full>\n"
    "#signature = #llvm.di_subroutine_type<>\n";

static const char recipes[] =
    "omp.private {type = private} @plain : i32\n"
    "omp.private {type = firstprivate} @copied : i64 copy {\n"
    "^bb0(%from: !llvm.ptr, %to: !llvm.ptr):\n"
    "%value = llvm.load %from : !llvm.ptr -> i64\n"
    "llvm.store %value, %to : i64, !llvm.ptr\n"
    "omp.yield(%to : !llvm.ptr)\n}\n"
    "omp.private {type = private} @molded : !box1 init {\n"
    "^bb0(%mold: !llvm.ptr, %own: !llvm.ptr):\n"
    "%data = llvm.load %mold : !llvm.ptr -> !llvm.ptr\n"
    "llvm.br ^next(%data : !llvm.ptr)\n^next(%same: !llvm.ptr):\n"
    "llvm.store %same, %own : !llvm.ptr, !llvm.ptr\n"
    "omp.yield(%own : !llvm.ptr)\n} dealloc {\n"
    "^bb0(%own: !llvm.ptr):\nomp.yield\n}\n"
    "omp.declare_reduction @add : i32 init {\n^bb0(%old: i32):\n"
    "%zero = llvm.mlir.constant(0 : i32) : i32\nomp.yield(%zero : i32)\n"
    "} combiner {\n^bb0(%a: i32, %b: i32):\n"
    "%sum = llvm.add %a, %b : i32\nomp.yield(%sum : i32)\n}\n";

#define HOST "omp.target_triples = [\"x86_64-pc-linux-gnu\"]"
#define DEVICE "omp.is_target_device = true, llvm.target_triple = "

static void say_module_attributes(Generator *g) {
  const char *machine = one_of(
      g, HOST "|" HOST "|" HOST "|omp.is_target_device = false|" HOST
              ", llvm.target_triple = \"i686-pc-linux-gnu\"|" HOST
              ", llvm.data_layout = \"E-p:32:32-p1:64:64\"|"
              "omp.target_triples = [\"nvptx64-nvidia-cuda\"]|" DEVICE
              "\"x86_64-pc-linux-gnu\"|" DEVICE
              "\"nvptx64-nvidia-cuda\", omp.is_gpu = true|" DEVICE
              "\"amdgcn-amd-amdhsa\", omp.is_gpu = true, "
              "llvm.data_layout = \"e-p:64:64-p3:32:32-p5:32:32-A5-G1\"|" DEVICE
              "\"spirv64-intel\", omp.is_gpu = true");
  g->is_gpu = strstr(machine, "is_gpu") != NULL;
  g->has_tasks =
      !strstr(machine, "i686") && !strstr(machine, "E-p:32") && !g->is_gpu;
  g->is_amdgpu = strstr(machine, "amdgcn") != NULL;
  say(g, "module attributes {%s", machine);
  if (one_in(g, 4))
    say(g, ", omp.requires = %s",
        one_of(g, "#omp<clause_requires unified_shared_memory>|"
                  "#omp.clause_requires<none>|"
                  "#omp.clause_requires<reverse_offload>"));
  if (one_in(g, 3))
    say(g, ", fir.defaultkind = \"a1c4d8i4l4r4\"");
  if (one_in(g, 6))
    say(g, ", %s",
        one_of(g, "ferry.unit_id = -7 : i64|ferry.unit_id = \"x\"|"
                  "ferry.unit_id = 3 : i128|omp.version = #omp.version<version "
                  "= 52>|omp.integer_wrap_around = #omp.integer_wrap_around<"
                  "integer_wrap_around = false>"));
  say(g, "} {\n");
}

static void say_declare_target(Generator *g, const char *keyword) {
  if (!one_in(g, 2))
    return;
  const char *device = one_of(g, "any|any|nohost|host");
  const char *capture = one_of(g, "to|link|enter");
  say(g, " %s {omp.declare_target = #omp.declaretarget<", keyword);
  if (one_in(g, 20))
    say(g, "%s>}", one_of(g, "|capture_clause = to|device_type = any"));
  else if (g->is_new)
    say(g, "device_type = %s, capture_clause = %s>}", device, capture);
  else
    say(g, "device_type = (%s), capture_clause = (%s)>}", device, capture);
}

static void write_global(Generator *g, const char *name) {
  const char *linkage = one_of(g, "external|internal|common|private|weak");
  const char *type = one_of(g, "i32|!record|!box1|!grid|!llvm.struct<()>");
  say(g, "llvm.mlir.global %s @%s()", linkage, name);
  say_declare_target(g, "");
  say(g, " : %s", type);
  if (strcmp(linkage, "external") != 0 || one_in(g, 2))
    say(g, " {\n%%zero = llvm.mlir.zero : %s\nllvm.return %%zero : %s\n}", type,
        type);
  say(g, "\n");
}

static void write_mapper(Generator *g, int number) {
  Scope scope = {.pointers = {{{++g->last_value, "!llvm.ptr"}}, 1}};
  say(g, "omp.declare_mapper @mapper%d : %s {\n^bb0(%%v%d: !llvm.ptr%s):\n",
      number, any_type(g), g->last_value, one_in(g, 60) ? ", %more: i32" : "");
  fill_scope(g, &scope);
  Values maps = write_maps(g, &scope, "tofrom|to|from|storage");
  say(g, "omp.declare_mapper.info");
  say_operands(g, "map_entries", &maps);
  say(g, "\n}\n");
}

static void write_function(Generator *g, int number) {
  int v = g->last_value;
  g->last_value += 4;
  Scope scope = {.pointers = {{{v + 1, "!llvm.ptr"}, {v + 2, "!llvm.ptr"}}, 2},
                 .integers = {{{v + 3, "i64"}, {v + 4, "i32"}}, 2}};
  if (one_in(g, 8))
    scope.pointers.items[1].type = one_of(g, "!llvm.ptr<1>|!llvm.ptr<5>");
  if (one_in(g, 8))
    scope.integers.items[1].type = one_of(g, "i8|i128|i1");
  say(g, "llvm.func %s", one_of(g, "|internal"));
  say(g, " @\"%s%d\"", one_of(g, "f|f|a b;\\22|\\C3\\A9|f_l"), number);
  say(g, "(%%v%d: !llvm.ptr %s, %%v%d: %s, %%v%d: i64, %%v%d: %s)", v + 1,
      one_of(g, "|{fir.optional}|{fir.bindc_name = \"a\"}|{fir.host_assoc}"),
      v + 2, scope.pointers.items[1].type, v + 3, v + 4,
      scope.integers.items[1].type);
  say_declare_target(g, "attributes");
  say(g, " {\n");
  fill_scope(g, &scope);
  write_constructs(g, &scope);
  say(g, "llvm.return\n}");
  if (g->has_debug_info)
    say(g,
        " loc(fused<#llvm.di_subprogram<id = distinct[%d]<>, compileUnit = "
        "#unit, scope = #file, name = \"f\", file = #file, subprogramFlags = "
        "Definition, type = #signature>>[\"a.f90\":1:1])",
        number + 1);
  say(g, "\n");
}

/* Blanks or overwrites a little of a line that Ferry's hooks parse. */
static void damage(Generator *g, char *text) {
  const char *op = one_of(g, "omp.map.info|omp.target|omp.map.bounds|"
                             "#omp.declaretarget|omp.declare_mapper.info");
  char *line = strstr(text, op);
  for (unsigned skip = pick(g, 6); line && skip && strstr(line + 1, op); --skip)
    line = strstr(line + 1, op);
  if (!line)
    return;
  char *at = line + pick(g, (unsigned)strcspn(line, "\n"));
  const char *patch = one_of(g, " |(|)|,|:|%|->|\"|{|1|0|//|@|<|\t|\r|    |=");
  if (one_in(g, 3))
    memset(at, ' ', strcspn(at, one_of(g, ")\n|,\n| \n|(\n")));
  else
    while (*at && *patch)
      *at++ = *patch++;
}

char *generate_module(const uint8_t *bytes, size_t size) {
  char *text = NULL;
  size_t length = 0;
  Generator g = {
      .bytes = bytes, .left = size, .out = open_memstream(&text, &length)};
  if (!g.out)
    abort();
  /* The damage has bytes of its own, which the module cannot use up. */
  Generator vandal = {.bytes = bytes, .left = size < 8 ? 0 : 8};
  g.bytes += vandal.left;
  g.left -= vandal.left;

  g.is_new = one_in(&g, 2);
  g.has_debug_info = one_in(&g, 6);
  g.mapper_count = one_in(&g, 3) ? 1 + (int)pick(&g, MAPPERS) : 0;
  say(&g, "%s", aliases);
  say_module_attributes(&g);
  say(&g, "%sllvm.func @callee(!llvm.ptr)\n", recipes);
  write_global(&g, "first");
  write_global(&g, "second");
  for (int i = 0; i == 0 || (i < 2 && one_in(&g, 4)); ++i)
    write_function(&g, i);
  for (int i = 0; i < g.mapper_count; ++i)
    write_mapper(&g, i);
  say(&g, "}\n");
  fclose(g.out);
  if (one_in(&vandal, 6))
    damage(&vandal, text);
  forget_choices();
  return text;
}
