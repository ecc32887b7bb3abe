// out(x, y) = a(x, y) >> b(x, y) over the output's rectangle, for images that
// are described by a Halide-style buffer_t. The pointer to the pixels is the
// descriptor's second field. The module assumes no pointer size, so it also
// translates for 32-bit hosts.
//
//   ferry run shift_buffer.mlir shift_buffer_main.c

// Device handle, pixels, extents, strides, minima, element size, two dirty
// flags, padding.
!buffer = !llvm.struct<(i64, ptr, array<4 x i32>, array<4 x i32>, array<4 x i32>, i32, i8, i8, array<6 x i8>)>

llvm.func internal @extent(%buffer: !llvm.ptr, %axis: i32) -> i32 {
  %field = llvm.getelementptr %buffer[0, 2, %axis] : (!llvm.ptr, i32) -> !llvm.ptr, !buffer
  %value = llvm.load %field : !llvm.ptr -> i32
  llvm.return %value : i32
}

llvm.func internal @stride(%buffer: !llvm.ptr, %axis: i32) -> i32 {
  %field = llvm.getelementptr %buffer[0, 3, %axis] : (!llvm.ptr, i32) -> !llvm.ptr, !buffer
  %value = llvm.load %field : !llvm.ptr -> i32
  llvm.return %value : i32
}

llvm.func internal @minimum(%buffer: !llvm.ptr, %axis: i32) -> i32 {
  %field = llvm.getelementptr %buffer[0, 4, %axis] : (!llvm.ptr, i32) -> !llvm.ptr, !buffer
  %value = llvm.load %field : !llvm.ptr -> i32
  llvm.return %value : i32
}

// The first coordinate past the image.
llvm.func internal @end(%buffer: !llvm.ptr, %axis: i32) -> i32 {
  %minimum = llvm.call @minimum(%buffer, %axis) : (!llvm.ptr, i32) -> i32
  %extent = llvm.call @extent(%buffer, %axis) : (!llvm.ptr, i32) -> i32
  %end = llvm.add %minimum, %extent : i32
  llvm.return %end : i32
}

// How many elements lie between the image's corner and a coordinate.
llvm.func internal @distance(%buffer: !llvm.ptr, %axis: i32, %at: i32) -> i32 {
  %minimum = llvm.call @minimum(%buffer, %axis) : (!llvm.ptr, i32) -> i32
  %stride = llvm.call @stride(%buffer, %axis) : (!llvm.ptr, i32) -> i32
  %steps = llvm.sub %at, %minimum : i32
  %distance = llvm.mul %steps, %stride : i32
  llvm.return %distance : i32
}

llvm.func internal @index(%buffer: !llvm.ptr, %x: i32, %y: i32) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %across = llvm.call @distance(%buffer, %zero, %x) : (!llvm.ptr, i32, i32) -> i32
  %down = llvm.call @distance(%buffer, %one, %y) : (!llvm.ptr, i32, i32) -> i32
  %index = llvm.add %across, %down : i32
  llvm.return %index : i32
}

llvm.func internal @last_index(%buffer: !llvm.ptr) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %x_end = llvm.call @end(%buffer, %zero) : (!llvm.ptr, i32) -> i32
  %y_end = llvm.call @end(%buffer, %one) : (!llvm.ptr, i32) -> i32
  %x = llvm.sub %x_end, %one : i32
  %y = llvm.sub %y_end, %one : i32
  %index = llvm.call @index(%buffer, %x, %y) : (!llvm.ptr, i32, i32) -> i32
  llvm.return %index : i32
}

llvm.func internal @pixel(%buffer: !llvm.ptr, %x: i32, %y: i32) -> !llvm.ptr {
  %slot = llvm.getelementptr %buffer[0, 1] : (!llvm.ptr) -> !llvm.ptr, !buffer
  %pixels = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %index = llvm.call @index(%buffer, %x, %y) : (!llvm.ptr, i32, i32) -> i32
  %pixel = llvm.getelementptr %pixels[%index] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  llvm.return %pixel : !llvm.ptr
}

llvm.func @shift_right(%a: !llvm.ptr, %b: !llvm.ptr, %out: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32

  // Each image takes three maps: its pixels, its descriptor, and the attachment
  // that points the device's descriptor at the device's pixels.
  %a_last = llvm.call @last_index(%a) : (!llvm.ptr) -> i32
  %a_span = omp.map.bounds lower_bound(%zero : i32) upper_bound(%a_last : i32)
  %a_slot = llvm.getelementptr %a[0, 1] : (!llvm.ptr) -> !llvm.ptr, !buffer
  %a_pixels = omp.map.info var_ptr(%a : !llvm.ptr, !buffer) map_clauses(to) capture(ByRef)
      var_ptr_ptr(%a_slot : !llvm.ptr, i32) bounds(%a_span) name("a.host") -> !llvm.ptr
  %a_map = omp.map.info var_ptr(%a : !llvm.ptr, !buffer) map_clauses(to) capture(ByRef)
      members(%a_pixels : [1] : !llvm.ptr) name("a") -> !llvm.ptr
  %a_attach = omp.map.info var_ptr(%a : !llvm.ptr, !buffer) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%a_slot : !llvm.ptr, i32) bounds(%a_span) name("a") -> !llvm.ptr

  %b_last = llvm.call @last_index(%b) : (!llvm.ptr) -> i32
  %b_span = omp.map.bounds lower_bound(%zero : i32) upper_bound(%b_last : i32)
  %b_slot = llvm.getelementptr %b[0, 1] : (!llvm.ptr) -> !llvm.ptr, !buffer
  %b_pixels = omp.map.info var_ptr(%b : !llvm.ptr, !buffer) map_clauses(to) capture(ByRef)
      var_ptr_ptr(%b_slot : !llvm.ptr, i32) bounds(%b_span) name("b.host") -> !llvm.ptr
  %b_map = omp.map.info var_ptr(%b : !llvm.ptr, !buffer) map_clauses(to) capture(ByRef)
      members(%b_pixels : [1] : !llvm.ptr) name("b") -> !llvm.ptr
  %b_attach = omp.map.info var_ptr(%b : !llvm.ptr, !buffer) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%b_slot : !llvm.ptr, i32) bounds(%b_span) name("b") -> !llvm.ptr

  // The output goes both ways, because the padding between its rows does too.
  %out_last = llvm.call @last_index(%out) : (!llvm.ptr) -> i32
  %out_span = omp.map.bounds lower_bound(%zero : i32) upper_bound(%out_last : i32)
  %out_slot = llvm.getelementptr %out[0, 1] : (!llvm.ptr) -> !llvm.ptr, !buffer
  %out_pixels = omp.map.info var_ptr(%out : !llvm.ptr, !buffer) map_clauses(tofrom) capture(ByRef)
      var_ptr_ptr(%out_slot : !llvm.ptr, i32) bounds(%out_span) name("out.host") -> !llvm.ptr
  %out_map = omp.map.info var_ptr(%out : !llvm.ptr, !buffer) map_clauses(to) capture(ByRef)
      members(%out_pixels : [1] : !llvm.ptr) name("out") -> !llvm.ptr
  %out_attach = omp.map.info var_ptr(%out : !llvm.ptr, !buffer) map_clauses(attach, ref_ptr, ref_ptee) capture(ByRef)
      var_ptr_ptr(%out_slot : !llvm.ptr, i32) bounds(%out_span) name("out") -> !llvm.ptr

  %x_min = llvm.call @minimum(%out, %zero) : (!llvm.ptr, i32) -> i32
  %y_min = llvm.call @minimum(%out, %one) : (!llvm.ptr, i32) -> i32
  %x_end = llvm.call @end(%out, %zero) : (!llvm.ptr, i32) -> i32
  %y_end = llvm.call @end(%out, %one) : (!llvm.ptr, i32) -> i32
  omp.target kernel_type(spmd)
      host_eval(%x_min -> %left, %x_end -> %right, %y_min -> %top, %y_end -> %bottom, %one -> %step : i32, i32, i32, i32, i32)
      map_entries(%a_map -> %a_device, %a_pixels -> %a_1, %a_attach -> %a_2,
                  %b_map -> %b_device, %b_pixels -> %b_1, %b_attach -> %b_2,
                  %out_map -> %out_device, %out_pixels -> %out_1, %out_attach -> %out_2
          : !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) {
    omp.teams {
      omp.parallel {
        omp.distribute {
          omp.wsloop {
            omp.loop_nest (%y, %x) : i32 = (%top, %left) to (%bottom, %right) step (%step, %step) collapse(2) {
              %a_pixel = llvm.call @pixel(%a_device, %x, %y) : (!llvm.ptr, i32, i32) -> !llvm.ptr
              %b_pixel = llvm.call @pixel(%b_device, %x, %y) : (!llvm.ptr, i32, i32) -> !llvm.ptr
              %out_pixel = llvm.call @pixel(%out_device, %x, %y) : (!llvm.ptr, i32, i32) -> !llvm.ptr
              %value = llvm.load %a_pixel : !llvm.ptr -> i32
              %bits = llvm.load %b_pixel : !llvm.ptr -> i32
              %shifted = llvm.ashr %value, %bits : i32
              llvm.store %shifted, %out_pixel : i32, !llvm.ptr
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
  llvm.return
}
