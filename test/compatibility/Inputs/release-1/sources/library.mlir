// A library whose stored forms carry every attribute that release 1 writes.
!box = !llvm.struct<(ptr, i64)>
!record = !llvm.struct<(i32, i32, i32, i32)>

// Lowering drops the mark, which waits in the module's ferry.declare_target.
memref.global @factor : memref<i32> = dense<1> {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>}

func.func @times_factor(%x: i32) -> i32 attributes {omp.declare_target = #omp.declaretarget<device_type = any, capture_clause = to>} {
  %global = memref.get_global @factor : memref<i32>
  %factor = memref.load %global[] : memref<i32>
  %product = arith.muli %x, %factor : i32
  return %product : i32
}

omp.declare_reduction @add : i32 init {
^bb0(%original: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = llvm.add %a, %b : i32
  omp.yield(%sum : i32)
}

// Gives factor * (data[0] + ... + data[n - 1]) + offset. The optimiser passes
// the descriptor privately, and does not copy the offset back. The loop's end
// needs ferry.pass_host_eval.
llvm.func @scaled_sum(%data: !llvm.ptr, %n: i64, %offset: i32) -> i32 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %nothing = llvm.mlir.constant(0 : i32) : i32
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %cell = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %sum = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  llvm.store %offset, %cell : i32, !llvm.ptr
  llvm.store %nothing, %sum : i32, !llvm.ptr
  %last = llvm.sub %n, %one : i64
  %bounds = omp.map.bounds lower_bound(%zero : i64) upper_bound(%last : i64) extent(%n : i64) stride(%one : i64) start_idx(%zero : i64)
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) bounds(%bounds) name("data") has_attach_ptr(true) -> !llvm.ptr
  %attach = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) bounds(%bounds) name("data") -> !llvm.ptr
  %descriptor = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(always, to) capture(ByRef) members(%pointee : [0] : !llvm.ptr) name("box") -> !llvm.ptr
  %read = omp.map.info var_ptr(%cell : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) name("offset") -> !llvm.ptr
  %written = omp.map.info var_ptr(%sum : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) name("sum") -> !llvm.ptr
  omp.target kernel_type(generic) host_eval(%zero -> %first, %n -> %end, %one -> %step : i64, i64, i64)
      map_entries(%descriptor -> %b, %pointee -> %p, %attach -> %a, %read -> %r, %written -> %w : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %start = llvm.load %r : !llvm.ptr -> i32
    llvm.store %start, %w : i32, !llvm.ptr
    omp.parallel {
      omp.wsloop reduction(@add %w -> %part : !llvm.ptr) {
        omp.loop_nest (%i) : i64 = (%first) to (%end) step (%step) {
          %base = llvm.load %b : !llvm.ptr -> !llvm.ptr
          %at = llvm.getelementptr %base[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
          %element = llvm.load %at : !llvm.ptr -> i32
          %scaled = func.call @times_factor(%element) : (i32) -> i32
          %old = llvm.load %part : !llvm.ptr -> i32
          %new = llvm.add %old, %scaled : i32
          llvm.store %new, %part : i32, !llvm.ptr
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  %result = llvm.load %sum : !llvm.ptr -> i32
  llvm.return %result : i32
}

// Gives data[0], through a descriptor that the source itself makes private.
llvm.func @first_element(%data: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %box = llvm.alloca %one x !box : (i64) -> !llvm.ptr
  %seen = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  llvm.store %data, %box : !llvm.ptr, !llvm.ptr
  %pointee = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(to) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) name("data") -> !llvm.ptr
  %own = omp.map.info var_ptr(%box : !llvm.ptr, !box) map_clauses(target_param, private, attach) capture(ByRef) var_ptr_ptr(%box : !llvm.ptr, i32) members(%pointee : [0] : !llvm.ptr) name("own") -> !llvm.ptr
  %out = omp.map.info var_ptr(%seen : !llvm.ptr, i32) map_clauses(from) capture(ByRef) name("seen") -> !llvm.ptr
  omp.target kernel_type(generic) map_entries(%own -> %b, %pointee -> %p, %out -> %o : !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    %base = llvm.load %b : !llvm.ptr -> !llvm.ptr
    %element = llvm.load %base : !llvm.ptr -> i32
    llvm.store %element, %o : i32, !llvm.ptr
    omp.terminator
  }
  %result = llvm.load %seen : !llvm.ptr -> i32
  llvm.return %result : i32
}

// Swaps a record's second and third fields, in LLVM 22's spelling. The
// optimiser makes one entry of the two.
llvm.func @swap_fields(%record: !llvm.ptr) {
  %b = llvm.getelementptr %record[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
  %c = llvm.getelementptr %record[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
  %mb = omp.map.info var_ptr(%b : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "fields"}
  %mc = omp.map.info var_ptr(%c : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr {name = "fields"}
  %part = omp.map.info var_ptr(%record : !llvm.ptr, !record) map_clauses(tofrom) capture(ByRef) members(%mb, %mc : [1], [2] : !llvm.ptr, !llvm.ptr) -> !llvm.ptr {name = "record", partial_map = true}
  omp.target map_entries(%part -> %p : !llvm.ptr) {
    %second = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !record
    %third = llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
    %x = llvm.load %second : !llvm.ptr -> i32
    %y = llvm.load %third : !llvm.ptr -> i32
    llvm.store %y, %second : i32, !llvm.ptr
    llvm.store %x, %third : i32, !llvm.ptr
    omp.terminator
  }
  llvm.return
}
