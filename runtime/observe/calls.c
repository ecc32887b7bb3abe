/* The entry points of libomptarget that Ferry's code and clang's call. */
#include "runtime/observe/observe.h"

#include <stdlib.h>

FERRY_THREAD_LOCAL Call *ferry_innermost_call;

static void begin(Call *call, CallKind kind, const Ident *ident, int64_t device,
                  LaunchArguments list, const void *code) {
  *call = (Call){.kind = kind,
                 .label = ident ? ident->label : NULL,
                 .code = code,
                 .device = device < 0 ? FERRY_NEXT(omp_get_default_device)()
                                      : (int)device,
                 .is_nowait = list.flags & LAUNCH_NOWAIT,
                 .outer = ferry_innermost_call};
  call->count = call->room = list.count;
  call->items =
      list.count ? ferry_resize(NULL, list.count * sizeof(Item)) : NULL;
  for (uint32_t i = 0; i < list.count; ++i)
    call->items[i] = (Item){.base = list.bases[i],
                            .begin = list.begins[i],
                            .size = (uint64_t)list.sizes[i],
                            .type = (uint64_t)list.types[i],
                            .label = list.labels ? list.labels[i] : NULL};
  ferry_on_call(call);
  ferry_innermost_call = call;
}

static void end(Call *call) {
  ferry_innermost_call = call->outer;
  ferry_on_return(call);
  free(call->items);
  free(call->slots);
}

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage)

void __tgt_register_lib(const OffloadBinary *binary) {
  ferry_meet_binary(binary);
  FERRY_NEXT(__tgt_register_lib)(binary);
  ferry_forget_host_device();
  ferry_on_binary(binary, true);
}

void __tgt_unregister_lib(const OffloadBinary *binary) {
  ferry_on_binary(binary, false);
  FERRY_NEXT(__tgt_unregister_lib)(binary);
}

int __tgt_target_kernel(const Ident *ident, int64_t device, int32_t teams,
                        int32_t threads, void *kernel,
                        const LaunchArguments *arguments) {
  Call call;
  begin(&call, CALL_KERNEL, ident, device, *arguments,
        __builtin_return_address(0));
  int status = FERRY_NEXT(__tgt_target_kernel)(ident, device, teams, threads,
                                               kernel, arguments);
  end(&call);
  return status;
}

/* The `nowait` forms have four more parameters, which they ignore. */
#define DATA_CALL(name, kind, nowait)                                          \
  void name(const Ident *ident, int64_t device, uint32_t count, char **bases,  \
            char **begins, int64_t *sizes, int64_t *types,                     \
            const char **labels, void **mappers) {                             \
    Call call;                                                                 \
    begin(&call, kind, ident, device,                                          \
          (LaunchArguments){0, count, bases, begins, sizes, types, labels,     \
                            mappers, 0, nowait},                               \
          __builtin_return_address(0));                                        \
    FERRY_NEXT(name)(ident, device, count, bases, begins, sizes, types,        \
                     labels, mappers);                                         \
    end(&call);                                                                \
  }
DATA_CALL(__tgt_target_data_begin_mapper, CALL_BEGIN, 0)
DATA_CALL(__tgt_target_data_begin_nowait_mapper, CALL_BEGIN, LAUNCH_NOWAIT)
DATA_CALL(__tgt_target_data_end_mapper, CALL_END, 0)
DATA_CALL(__tgt_target_data_end_nowait_mapper, CALL_END, LAUNCH_NOWAIT)
DATA_CALL(__tgt_target_data_update_mapper, CALL_UPDATE, 0)
DATA_CALL(__tgt_target_data_update_nowait_mapper, CALL_UPDATE, LAUNCH_NOWAIT)

int64_t __tgt_mapper_num_components(void *handle) {
  if (ferry_innermost_call)
    ferry_innermost_call->begins_object = true;
  return FERRY_NEXT(__tgt_mapper_num_components)(handle);
}

void __tgt_push_mapper_component(void *handle, char *base, char *begin,
                                 int64_t size, int64_t type,
                                 const char *label) {
  if (ferry_innermost_call)
    ferry_add_component(ferry_innermost_call, (Item){.base = base,
                                                     .begin = begin,
                                                     .size = (uint64_t)size,
                                                     .type = (uint64_t)type,
                                                     .label = label});
  FERRY_NEXT(__tgt_push_mapper_component)(handle, base, begin, size, type,
                                          label);
}

// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage)
#pragma GCC visibility pop
