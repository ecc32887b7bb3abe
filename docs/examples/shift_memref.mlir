// out[y, x] = a[y, x] >> b[y, x] over memrefs, which may be windows into larger
// images. A map needs an address, so each memref's descriptor is put on the
// stack. The kernel turns the device's copy back into a memref.
//
//   ferry run shift_memref.mlir shift_memref_main.c

!image = memref<?x?xi32, strided<[?, 1], offset: ?>>
// Allocation, aligned pointer, offset, sizes, strides.
!descriptor = !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>

func.func private @put(%image: !image, %place: !llvm.ptr) {
  %fields = builtin.unrealized_conversion_cast %image : !image to !descriptor
  llvm.store %fields, %place : !descriptor, !llvm.ptr
  return
}

func.func private @get(%place: !llvm.ptr) -> !image {
  %fields = llvm.load %place : !llvm.ptr -> !descriptor
  %image = builtin.unrealized_conversion_cast %fields : !descriptor to !image
  return %image : !image
}

// The first and last element of the window, counted from the aligned pointer.
func.func private @span(%image: !image) -> (index, index) {
  %base, %first, %sizes:2, %strides:2 = memref.extract_strided_metadata %image
      : !image -> memref<i32>, index, index, index, index, index
  %last = affine.apply affine_map<()[first, rows, columns, pitch] -> (first + (rows - 1) * pitch + columns - 1)>
      ()[%first, %sizes#0, %sizes#1, %strides#0]
  return %first, %last : index, index
}

func.func @shift_right(%a_image: !image, %b_image: !image, %out_image: !image) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %single = arith.constant 1 : i64

  // Each image takes three maps: its pixels, its descriptor, and the attachment
  // that points the device's descriptor at the device's pixels.
  %a = llvm.alloca %single x !descriptor : (i64) -> !llvm.ptr
  call @put(%a_image, %a) : (!image, !llvm.ptr) -> ()
  %a_first, %a_last = call @span(%a_image) : (!image) -> (index, index)
  %a_span = omp.map.bounds lower_bound(%a_first : index) upper_bound(%a_last : index)
  %a_slot = llvm.getelementptr %a[0, 1] : (!llvm.ptr) -> !llvm.ptr, !descriptor
  %a_pixels = omp.map.info var_ptr(%a : !llvm.ptr, !descriptor) map_clauses(to) capture(ByRef)
      var_ptr_ptr(%a_slot : !llvm.ptr, i32) bounds(%a_span) name("a.aligned") -> !llvm.ptr
  %a_map = omp.map.info var_ptr(%a : !llvm.ptr, !descriptor) map_clauses(to) capture(ByRef)
      members(%a_pixels : [1] : !llvm.ptr) name("a") -> !llvm.ptr
  %a_attach = omp.map.info var_ptr(%a : !llvm.ptr, !descriptor) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%a_slot : !llvm.ptr, i32) bounds(%a_span) name("a") -> !llvm.ptr

  %b = llvm.alloca %single x !descriptor : (i64) -> !llvm.ptr
  call @put(%b_image, %b) : (!image, !llvm.ptr) -> ()
  %b_first, %b_last = call @span(%b_image) : (!image) -> (index, index)
  %b_span = omp.map.bounds lower_bound(%b_first : index) upper_bound(%b_last : index)
  %b_slot = llvm.getelementptr %b[0, 1] : (!llvm.ptr) -> !llvm.ptr, !descriptor
  %b_pixels = omp.map.info var_ptr(%b : !llvm.ptr, !descriptor) map_clauses(to) capture(ByRef)
      var_ptr_ptr(%b_slot : !llvm.ptr, i32) bounds(%b_span) name("b.aligned") -> !llvm.ptr
  %b_map = omp.map.info var_ptr(%b : !llvm.ptr, !descriptor) map_clauses(to) capture(ByRef)
      members(%b_pixels : [1] : !llvm.ptr) name("b") -> !llvm.ptr
  %b_attach = omp.map.info var_ptr(%b : !llvm.ptr, !descriptor) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%b_slot : !llvm.ptr, i32) bounds(%b_span) name("b") -> !llvm.ptr

  // The output goes both ways, because the padding between its rows does too.
  %out = llvm.alloca %single x !descriptor : (i64) -> !llvm.ptr
  call @put(%out_image, %out) : (!image, !llvm.ptr) -> ()
  %out_first, %out_last = call @span(%out_image) : (!image) -> (index, index)
  %out_span = omp.map.bounds lower_bound(%out_first : index) upper_bound(%out_last : index)
  %out_slot = llvm.getelementptr %out[0, 1] : (!llvm.ptr) -> !llvm.ptr, !descriptor
  %out_pixels = omp.map.info var_ptr(%out : !llvm.ptr, !descriptor) map_clauses(tofrom) capture(ByRef)
      var_ptr_ptr(%out_slot : !llvm.ptr, i32) bounds(%out_span) name("out.aligned") -> !llvm.ptr
  %out_map = omp.map.info var_ptr(%out : !llvm.ptr, !descriptor) map_clauses(to) capture(ByRef)
      members(%out_pixels : [1] : !llvm.ptr) name("out") -> !llvm.ptr
  %out_attach = omp.map.info var_ptr(%out : !llvm.ptr, !descriptor) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%out_slot : !llvm.ptr, i32) bounds(%out_span) name("out") -> !llvm.ptr

  %rows = memref.dim %out_image, %zero : !image
  %columns = memref.dim %out_image, %one : !image
  omp.target kernel_type(spmd)
      host_eval(%zero -> %start, %rows -> %height, %columns -> %width, %one -> %step : index, index, index, index)
      map_entries(%a_map -> %a_device, %a_pixels -> %a_1, %a_attach -> %a_2,
                  %b_map -> %b_device, %b_pixels -> %b_1, %b_attach -> %b_2,
                  %out_map -> %out_device, %out_pixels -> %out_1, %out_attach -> %out_2
          : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.teams {
      omp.parallel {
        omp.distribute {
          omp.wsloop {
            omp.loop_nest (%y, %x) : index = (%start, %start) to (%height, %width) step (%step, %step) collapse(2) {
              %values = func.call @get(%a_device) : (!llvm.ptr) -> !image
              %counts = func.call @get(%b_device) : (!llvm.ptr) -> !image
              %results = func.call @get(%out_device) : (!llvm.ptr) -> !image
              %value = memref.load %values[%y, %x] : !image
              %bits = memref.load %counts[%y, %x] : !image
              %shifted = arith.shrsi %value, %bits : i32
              memref.store %shifted, %results[%y, %x] : !image
              omp.yield
            }
          } {omp.composite}
        } {omp.composite}
        omp.terminator
      } {omp.composite}
      omp.terminator
    }
    omp.terminator
  }
  return
}
