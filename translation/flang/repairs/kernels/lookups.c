/* The functions that dynamic_types.c calls, for the CPU device. It is linked
 * with no library of Ferry's, so each file that needs them carries them. A GPU
 * has them in runtime/device/fortran/polymorphism.c. */
#include "translation/flang/repairs/kernels/kernels.h"

#include "runtime/addresses.h"

#define BEGIN(name)                                                            \
  "llvm.func linkonce_odr hidden @" name                                       \
  "(%address: !llvm.ptr, %index: i32,\n"                                       \
  "    %problem: !llvm.ptr, %file: !llvm.ptr, %line: i32) -> !llvm.ptr {\n"    \
  "  %null = llvm.mlir.zero : !llvm.ptr\n"
#define FAIL                                                                   \
  "^fail:\n"                                                                   \
  "  llvm.call @_FortranAReportFatalUserError(%problem, %file, %line)\n"       \
  "      : (!llvm.ptr, !llvm.ptr, i32) -> ()\n"                                \
  "  llvm.unreachable\n"
/* Goes on at ^adopted with the device's address for %given. */
#define ADOPT                                                                  \
  "  %is_null = llvm.icmp \"eq\" %given, %null : !llvm.ptr\n"                  \
  "  llvm.cond_br %is_null, ^adopted(%null : !llvm.ptr), ^search\n"            \
  "^search:\n"                                                                 \
  "  %found = llvm.call @__ferry_device_address(%given)\n"                     \
  "      : (!llvm.ptr) -> !llvm.ptr\n"                                         \
  "  %is_found = llvm.icmp \"ne\" %found, %null : !llvm.ptr\n"                 \
  "  llvm.cond_br %is_found, ^adopted(%found : !llvm.ptr), ^unknown\n"         \
  "^unknown:\n"                                                                \
  "  %may_stay = llvm.icmp \"eq\" %problem, %null : !llvm.ptr\n"               \
  "  llvm.cond_br %may_stay, ^adopted(%given : !llvm.ptr), ^fail\n" FAIL

/* clang-format off */
/* A descriptor has its rank in byte 20. If the lowest bit of byte 23 is set,
 * the type follows the header and the dimensions, which take 24 bytes each. */
static const char adopt_type[] =
    BEGIN(FERRY_ADOPT_TYPE)
    "  %at_flags = llvm.getelementptr %address[23]\n"
    "      : (!llvm.ptr) -> !llvm.ptr, i8\n"
    "  %flags = llvm.load %at_flags : !llvm.ptr -> i8\n"
    "  %has_type = llvm.trunc %flags : i8 to i1\n"
    "  llvm.cond_br %has_type, ^read, ^done(%null : !llvm.ptr)\n"
    "^read:\n"
    "  %at_rank = llvm.getelementptr %address[20]\n"
    "      : (!llvm.ptr) -> !llvm.ptr, i8\n"
    "  %rank = llvm.load %at_rank : !llvm.ptr -> i8\n"
    "  %slot = llvm.getelementptr %address[%rank, 3]\n"
    "      : (!llvm.ptr, i8) -> !llvm.ptr, !llvm.array<3 x i64>\n"
    "  %given = llvm.load %slot : !llvm.ptr -> !llvm.ptr\n"
    ADOPT
    "^adopted(%own: !llvm.ptr):\n"
    "  llvm.store %own, %slot : !llvm.ptr, !llvm.ptr\n"
    "  llvm.br ^done(%own : !llvm.ptr)\n"
    "^done(%type: !llvm.ptr):\n"
    "  llvm.return %type : !llvm.ptr\n"
    "}\n";

static const char adopt_procedure[] =
    BEGIN(FERRY_ADOPT_PROCEDURE)
    "  %given = llvm.bitcast %address : !llvm.ptr to !llvm.ptr\n"
    ADOPT
    "^adopted(%own: !llvm.ptr):\n"
    "  llvm.return %own : !llvm.ptr\n"
    "}\n";

/* A type begins with the address of its bindings. Each takes 32 bytes, and
 * begins with its procedure. */
static const char check_binding[] =
    BEGIN(FERRY_CHECK_BINDING)
    "  %bindings = llvm.load %address : !llvm.ptr -> !llvm.ptr\n"
    "  %binding = llvm.getelementptr %bindings[%index]\n"
    "      : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<4 x i64>\n"
    "  %procedure = llvm.load %binding : !llvm.ptr -> !llvm.ptr\n"
    "  %is_missing = llvm.icmp \"eq\" %procedure, %null : !llvm.ptr\n"
    "  llvm.cond_br %is_missing, ^fail, ^done\n"
    FAIL
    "^done:\n"
    "  llvm.return %procedure : !llvm.ptr\n"
    "}\n";
/* clang-format on */

/* libomptarget fills in the environment of any image that has one. */
static const char search[] =
    "llvm.mlir.global weak @__omp_rtl_device_environment(\n"
    "    dense<0> : tensor<6xi64>) : !llvm.array<6 x i64>\n"
    "llvm.func linkonce_odr hidden @__ferry_device_address(%given: !llvm.ptr)\n"
    "    -> !llvm.ptr {\n"
    "  %null = llvm.mlir.zero : !llvm.ptr\n"
    "  %all = llvm.mlir.addressof @__omp_rtl_device_environment : !llvm.ptr\n"
    "  %at_first = llvm.getelementptr %all[3] : (!llvm.ptr) -> !llvm.ptr, i64\n"
    "  %at_count = llvm.getelementptr %all[4] : (!llvm.ptr) -> !llvm.ptr, i64\n"
    "  %first = llvm.load %at_first : !llvm.ptr -> !llvm.ptr\n"
    "  %count = llvm.load %at_count : !llvm.ptr -> i64\n"
    "  %end = llvm.getelementptr %first[%count]\n"
    "      : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x ptr>\n"
    "  llvm.br ^next(%first : !llvm.ptr)\n"
    "^next(%at: !llvm.ptr):\n"
    "  %is_end = llvm.icmp \"eq\" %at, %end : !llvm.ptr\n"
    "  llvm.cond_br %is_end, ^done(%null : !llvm.ptr), ^compare\n"
    "^compare:\n"
    "  %pair = llvm.load %at : !llvm.ptr -> !llvm.array<2 x ptr>\n"
    "  %host = llvm.extractvalue %pair[0] : !llvm.array<2 x ptr>\n"
    "  %own = llvm.extractvalue %pair[1] : !llvm.array<2 x ptr>\n"
    "  %is_hosts = llvm.icmp \"eq\" %host, %given : !llvm.ptr\n"
    "  %is_own = llvm.icmp \"eq\" %own, %given : !llvm.ptr\n"
    "  %is_it = llvm.or %is_hosts, %is_own : i1\n"
    "  %after = llvm.getelementptr %at[2] : (!llvm.ptr) -> !llvm.ptr, i64\n"
    "  llvm.cond_br %is_it, ^done(%own : !llvm.ptr), ^next(%after : "
    "!llvm.ptr)\n"
    "^done(%found: !llvm.ptr):\n"
    "  llvm.return %found : !llvm.ptr\n"
    "}\n";

void ferry_define_lookups(MlirOperation module) {
  static const struct {
    const char *name, *definition;
  } lookups[] = {{FERRY_ADOPT_TYPE, adopt_type},
                 {FERRY_ADOPT_PROCEDURE, adopt_procedure},
                 {FERRY_CHECK_BINDING, check_binding}};
  MlirSymbolTable symbols = mlirSymbolTableCreate(module);
  Arena arena = {0};
  for (size_t i = 0; i < sizeof lookups / sizeof *lookups; ++i) {
    MlirOperation declaration = mlirSymbolTableLookup(
        symbols, mlirStringRefCreateFromCString(lookups[i].name));
    if (!ferry_op_is(declaration, "llvm.func"))
      continue;
    mlirSymbolTableErase(symbols, declaration);
    ferry_add_snippet(
        module, symbols,
        ferry_format(&arena,
                     "llvm.func @_FortranAReportFatalUserError(!llvm.ptr, "
                     "!llvm.ptr, i32)\n%s%s",
                     search, lookups[i].definition));
  }
  ferry_free_arena(&arena);
  mlirSymbolTableDestroy(symbols);
}
