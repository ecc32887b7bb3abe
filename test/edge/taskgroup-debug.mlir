// A taskgroup around a target ends in the scope of its own function, not the
// kernel's.
// RUN: ferry mlir-translate --mlir-to-llvmir %s | FileCheck %s
// CHECK: call void @__kmpc_end_taskgroup({{.*}}), !dbg [[END:![0-9]+]]
// CHECK: [[F:![0-9]+]] = distinct !DISubprogram(name: "f"
// CHECK: [[END]] = !DILocation({{.*}}, scope: [[F]])

#file = #llvm.di_file<"a.f90" in "">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, isOptimized = false, emissionKind = Full>
#f = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "f", file = #file, subprogramFlags = Definition, type = #llvm.di_subroutine_type<>>
module attributes {omp.target_triples = ["x86_64-pc-linux-gnu"]} {
  llvm.func @f() {
    omp.taskgroup {
      omp.target nowait {
        omp.teams {
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    llvm.return
  } loc(fused<#f>["a.f90":1:1])
}
