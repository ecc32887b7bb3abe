/* The runtime cannot extend what it has mapped, so it stops at two views of one
 * buffer that overlap or interleave. Whether they do is often known only at run
 * time. So the program sorts the views of a construct into clusters that
 * overlap, and maps the hull of each cluster first. The views then lie within
 * it. A view that overlaps none has a null hull, which costs nothing.
 *
 * The runtime copies only for the entry that allocates, and for those with
 * `always`. So a hull takes the direction of its first view, and the views are
 * put in an order in which that serves all the others. */
#include "translation/memref/memref.h"
#include "translation/support/table.h"

#define MERGE "ferry.merge_spans"
enum { BEGIN, END, HAS_MERGED, COLUMNS };

/* Each row takes in all later rows that overlap it, and leaves them empty. */
static const char merge_source[] =
    "func.func private @" MERGE "(%rows: memref<?x3xi64>) {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %c2 = arith.constant 2 : index\n"
    "  %zero = arith.constant 0 : i64\n"
    "  %one = arith.constant 1 : i64\n"
    "  %no = arith.constant false\n"
    "  %count = memref.dim %rows, %c0 : memref<?x3xi64>\n"
    "  scf.for %i = %c0 to %count step %c1 {\n"
    "    memref.store %zero, %rows[%i, %c2] : memref<?x3xi64>\n"
    "    %next = arith.addi %i, %c1 : index\n"
    "    scf.while : () -> () {\n"
    "      %grew = scf.for %j = %next to %count step %c1\n"
    "          iter_args(%before = %no) -> i1 {\n"
    "        %bi = memref.load %rows[%i, %c0] : memref<?x3xi64>\n"
    "        %ei = memref.load %rows[%i, %c1] : memref<?x3xi64>\n"
    "        %bj = memref.load %rows[%j, %c0] : memref<?x3xi64>\n"
    "        %ej = memref.load %rows[%j, %c1] : memref<?x3xi64>\n"
    "        %low = arith.maxui %bi, %bj : i64\n"
    "        %high = arith.minui %ei, %ej : i64\n"
    "        %meet = arith.cmpi ult, %low, %high : i64\n"
    "        scf.if %meet {\n"
    "          %begin = arith.minui %bi, %bj : i64\n"
    "          %end = arith.maxui %ei, %ej : i64\n"
    "          memref.store %begin, %rows[%i, %c0] : memref<?x3xi64>\n"
    "          memref.store %end, %rows[%i, %c1] : memref<?x3xi64>\n"
    "          memref.store %one, %rows[%i, %c2] : memref<?x3xi64>\n"
    "          memref.store %zero, %rows[%j, %c1] : memref<?x3xi64>\n"
    "        }\n"
    "        %after = arith.ori %before, %meet : i1\n"
    "        scf.yield %after : i1\n"
    "      }\n"
    "      scf.condition(%grew)\n"
    "    } do {\n"
    "      scf.yield\n"
    "    }\n"
    "  }\n"
    "  return\n"
    "}\n";

/* The buffer of a view, if it is one that the function allocates. */
static const void *allocation_of(MlirValue memref, bool *is_parameter) {
  while (ferry_makes_view(ferry_defining_op(memref)))
    memref = mlirOperationGetOperand(ferry_defining_op(memref), 0);
  MlirOperation op = ferry_defining_op(memref);
  *is_parameter =
      ferry_parameter_owner(memref).ptr || ferry_op_is(op, "memref.get_global");
  return ferry_makes_buffer(op) ? op.ptr : NULL;
}

/* Which views may overlap another. One of unknown origin may overlap any. */
static bool *find_suspects(Arena *arena, const MappedView *views,
                           size_t count) {
  bool *is_suspect = FERRY_NEW(arena, bool, count), has_unknown = false;
  Table first_of = {
      0}; /* by allocation; the table itself stands for the outside */
  for (size_t i = 0; i < count; ++i) {
    bool is_parameter = false;
    const void *buffer = allocation_of(views[i].memref, &is_parameter);
    has_unknown |= !buffer && !is_parameter;
    bool *first = ferry_table_get(&first_of, buffer ? buffer : &first_of);
    if (first)
      *first = is_suspect[i] = true;
    else
      ferry_table_set(arena, &first_of, buffer ? buffer : &first_of,
                      &is_suspect[i]);
  }
  for (size_t i = 0; i < count; ++i)
    is_suspect[i] = (is_suspect[i] || has_unknown) && !views[i].is_resident;
  return is_suspect;
}

static uint64_t direction_of(const MappedView *view) {
  return view->flags & MAP_ALWAYS ? 0 : view->flags & MAP_MOTION;
}

static MlirOperation call_merge(MlirSymbolTable symbols, size_t count,
                                MlirOperation place) {
  MlirContext context = mlirOperationGetContext(place);
  MlirType i64 = mlirIntegerTypeGet(context, 64);
  MlirAttribute none = {0};
  ferry_define(symbols, MERGE, merge_source, place);
  MlirValue rows = ferry_insert_plain(
      "memref.alloca",
      mlirMemRefTypeGet(i64, 2, (int64_t[]){(int64_t)count, COLUMNS}, none,
                        none),
      0, NULL, ferry_frame_start(place));
  ferry_clear_groups(ferry_defining_op(rows), 2);
  MlirValue any = ferry_insert_plain(
      "memref.cast",
      mlirMemRefTypeGet(i64, 2,
                        (int64_t[]){mlirShapedTypeGetDynamicSize(), COLUMNS},
                        none, none),
      1, &rows, place);
  MlirOperation call = ferry_insert_statement("func.call", 1, &any, 0, place);
  ferry_set_parsed(call, "callee", "@" MERGE);
  return call;
}

static void write_cell(MlirValue rows, size_t row, int column, MlirValue value,
                       MlirOperation place) {
  MlirValue i = ferry_insert_bound((int64_t)row, place);
  MlirValue j = ferry_insert_bound(column, place);
  ferry_insert_statement("memref.store", FERRY_VALUES(value, rows, i, j), 0,
                         place);
}

static MlirValue read_cell(MlirValue rows, size_t row, int column,
                           MlirOperation place) {
  MlirValue i = ferry_insert_bound((int64_t)row, place);
  MlirValue j = ferry_insert_bound(column, place);
  return ferry_insert_plain(
      "memref.load", mlirShapedTypeGetElementType(mlirValueGetType(rows)),
      FERRY_VALUES(rows, i, j), place);
}

static Bytes read_hull(MlirValue rows, size_t row, MlirOperation place) {
  MlirValue has_merged = read_cell(rows, row, HAS_MERGED, place);
  MlirValue begin = ferry_compute(
      "arith.muli", read_cell(rows, row, BEGIN, place), has_merged, place);
  return (Bytes){begin,
                 ferry_compute("arith.muli", read_cell(rows, row, END, place),
                               has_merged, place)};
}

/* The runtime allocates at a multiple of 16, so the elements of a view may lose
 * their alignment if its hull begins with smaller ones. It does keep that of a
 * record's member. So the hull becomes one, of a record that is not mapped. */
static MlirOperation keep_alignment(Arena *arena, MlirOperation hull,
                                    MlirValue begin, MlirOperation place) {
  enum { ALIGNMENT = 16 };
  MlirValue member = mlirOperationGetResult(hull, 0);
  MlirValue mask = ferry_insert_i64(-ALIGNMENT, place);
  MlirValue base = ferry_compute("arith.andi", begin, mask, place);
  MlirType word = mlirValueGetType(base);
  MlirOperation record = ferry_insert_map(
      arena,
      ferry_insert_plain("llvm.inttoptr", mlirValueGetType(member), 1, &base,
                         place),
      mlirLLVMStructTypeLiteralGet(mlirTypeGetContext(word), 1, &word, false),
      0, ferry_string_attribute(hull, "name").data, place);
  ferry_replace_group(arena, record, PART_MEMBERS, ferry_only(&member));
  ferry_set_parsed(record, "members_index", "[[0]]");
  ferry_set_parsed(record, "partial_map", "true");
  return record;
}

Values ferry_map_overlaps(Arena *arena, MlirSymbolTable symbols,
                          const MappedView *views, size_t count,
                          MlirOperation construct) {
  static const uint64_t order[] = {MAP_MOTION, MAP_FROM, MAP_TO, 0};
  const bool *is_suspect = find_suspects(arena, views, count);
  FERRY_LIST(const MappedView *) sorted = {0};
  for (size_t rank = 0; rank < sizeof order / sizeof *order; ++rank)
    for (size_t i = 0; i < count; ++i)
      if (is_suspect[i] && direction_of(&views[i]) == order[rank])
        *FERRY_PUSH(arena, sorted) = &views[i];
  Values hulls = {0};
  if (sorted.count < 2)
    return hulls;

  MlirOperation call = call_merge(symbols, sorted.count, construct);
  MlirValue rows = mlirOperationGetOperand(call, 0);
  bool is_mixed = false;
  for (size_t i = 0; i < sorted.count; ++i) {
    is_mixed |= !mlirTypeEqual(sorted.items[i]->view.element,
                               sorted.items[0]->view.element);
    Bytes bytes =
        ferry_bytes_of(&sorted.items[i]->view, sorted.items[i]->span, call);
    write_cell(rows, i, BEGIN, bytes.begin, call);
    write_cell(rows, i, END, bytes.end, call);
  }
  /* The last row has none after it to take in. */
  for (size_t i = 0; i + 1 < sorted.count; ++i) {
    uint64_t flags = direction_of(sorted.items[i]);
    if (flags == MAP_FROM && !ferry_op_is(construct, "omp.target_exit_data"))
      flags |= MAP_TO;
    Bytes bytes = read_hull(rows, i, construct);
    MlirOperation hull = ferry_map_bytes(
        arena, bytes, flags,
        ferry_format(arena, "%s.overlap", sorted.items[i]->name), construct);
    if (is_mixed)
      hull = keep_alignment(arena, hull, bytes.begin, construct);
    *FERRY_PUSH(arena, hulls) = mlirOperationGetResult(hull, 0);
  }
  return hulls;
}
