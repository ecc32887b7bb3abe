/* The OMPT tool. libomp finds it by the name ompt_start_tool, and shares its
 * callbacks with libomptarget. */
#include "runtime/observe/observe.h"

/* What the runtime may put before a record, to keep its alignment. */
enum { MOST_PADDING = 15 };

static const Item *item_of(const DataEvent *event) {
  if (!event->host || !event->size)
    return NULL;
  size_t least = event->size;
  if (event->kind == DATA_ALLOCATE)
    least = least > MOST_PADDING ? least - MOST_PADDING : 1;
  return ferry_find_item(event->call, event->host, least, event->size);
}

// NOLINTBEGIN(readability-non-const-parameter,misc-unused-parameters): OMPT
// fixes the types.
static void on_data(ompt_scope_endpoint_t endpoint, ompt_data_t *task,
                    ompt_data_t *target, ompt_id_t *id,
                    ompt_target_data_op_t kind, void *from, int from_device,
                    void *to, int to_device, size_t size, const void *code) {
  DataEvent event = {.is_done = endpoint == ompt_scope_end,
                     .device = to_device,
                     .host = from,
                     .on_device = to,
                     .size = size,
                     .call = ferry_current_call(),
                     .code = code};
  switch (kind) {
  case ompt_target_data_alloc:
    event.kind = DATA_ALLOCATE;
    break;
  case ompt_target_data_transfer_to_device:
    event.kind = DATA_TO_DEVICE;
    break;
  case ompt_target_data_transfer_from_device:
    /* The runtime reports an exchange so too. The host is the last device. */
    if (to_device != ferry_host_device()) {
      event.kind = DATA_BETWEEN_DEVICES;
      break;
    }
    event.kind = DATA_FROM_DEVICE;
    event.device = from_device;
    event.host = to;
    event.on_device = from;
    break;
  case ompt_target_data_delete:
    event.kind = DATA_FREE;
    event.device = from_device;
    event.host = NULL;
    event.on_device = from;
    break;
  default:
    return;
  }
  if (event.call)
    event.item = event.is_done ? event.call->item : item_of(&event);
  ferry_on_data(&event);
  /* Afterwards, because the client may have made copies of its own. */
  if (event.call)
    event.call->item = event.item;
}

static void on_launch(ompt_scope_endpoint_t endpoint, ompt_data_t *target,
                      ompt_id_t *id, unsigned teams) {
  if (ferry_current_call())
    ferry_on_launch(ferry_current_call(), endpoint == ompt_scope_end);
}

static int initialize(ompt_function_lookup_t look_up, int host,
                      ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)look_up("ompt_set_callback");
  set(ompt_callback_target_data_op_emi, (ompt_callback_t)on_data);
  set(ompt_callback_target_submit_emi, (ompt_callback_t)on_launch);
  ferry_on_start(set);
  return 1;
}

static void finalize(ompt_data_t *data) {}

__attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}
// NOLINTEND(readability-non-const-parameter,misc-unused-parameters)
