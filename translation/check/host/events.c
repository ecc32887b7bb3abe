/* The list of events, its indexes, and the bytes that each event is about. */
#include "translation/check/host/host.h"
#include "translation/flang/descriptor.h"

Event *ferry_add_event(Host *host, EventKind kind, MlirOperation op,
                       MlirValue address, int loads) {
  Event *event = FERRY_NEW(host->arena, Event, 1);
  *event = (Event){.kind = kind,
                   .position = host->events.count,
                   .op = op,
                   .run = host->run,
                   .function = host->function,
                   .within = host->within,
                   .address = address,
                   .loads = loads};
  *FERRY_PUSH(host->arena, host->events) = event;
  host->run->end = host->events.count;
  return event;
}

size_t ferry_first_event(const Events *events, size_t position) {
  size_t low = 0, high = events->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (events->items[middle]->position < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The runtime leaves the host's descriptor as it was when it copies back. */
static bool may_write(const Event *event) {
  return event->map ? (event->map->flags & MAP_FROM) && !event->map->holds_slot
                    : event->kind == EVENT_WRITE;
}

static void index_write(Host *host, Event *event) {
  Trace trace = ferry_trace_address(host->reader, event->address);
  if (event->loads || !ferry_is_variable(trace.root)) {
    event->data.pool->has_stray_write = true;
    return;
  }
  Events *writes = ferry_table_get(&host->writes, trace.object);
  if (!writes) {
    writes = FERRY_NEW(host->arena, Events, 1);
    ferry_table_set(host->arena, &host->writes, trace.object, writes);
  }
  *FERRY_PUSH(host->arena, *writes) = event;
}

void ferry_index_events(Host *host) {
  for (size_t i = 0; i < host->events.count; ++i) {
    Event *event = host->events.items[i];
    Pool *pool = event->address.ptr ? ferry_pool(host, event->address) : NULL;
    for (int load = 0; load < event->loads; ++load)
      pool = ferry_pointees(host, pool);
    event->data.pool = pool;
    if (!pool)
      continue;
    *FERRY_PUSH(host->arena, pool->events) = event;
    if (may_write(event))
      index_write(host, event);
  }
}

static Range read_field(Host *host, Reference descriptor, int64_t offset,
                        uint64_t size) {
  Content content = ferry_content(
      host, ferry_offset_by(descriptor, ferry_exactly(offset)), size);
  return content.value.ptr ? ferry_range(host, content.value) : ANY_RANGE;
}

/* The offsets of the bytes that a descriptor describes, from its base. */
static Range described_bytes(Host *host, Reference descriptor) {
  Range rank = read_field(host, descriptor, DESCRIPTOR_RANK, 1);
  if (!ferry_is_exact(rank) || rank.low < 0 ||
      rank.low > DESCRIPTOR_HIGHEST_RANK)
    return ANY_RANGE;
  const Range less_one = ferry_exactly(-1);
  Range length = read_field(host, descriptor, DESCRIPTOR_ELEMENT_LENGTH, 8);
  Range bytes = {0, ferry_add_ranges(length, less_one).high};
  for (int64_t at = 0; at < rank.low; ++at) {
    Range extent = read_field(host, descriptor,
                              ferry_dimension_offset(at, DIMENSION_EXTENT), 8);
    Range stride = read_field(host, descriptor,
                              ferry_dimension_offset(at, DIMENSION_STRIDE), 8);
    Range steps = {0, ferry_add_ranges(extent, less_one).high};
    if (steps.high < 0)
      return (Range){0, -1};
    bytes = ferry_add_ranges(bytes, ferry_multiply_ranges(steps, stride));
  }
  return bytes;
}

/* The offsets of an event's bytes, from its address. */
static Range event_bytes(Host *host, const Event *event, Reference address) {
  const Map *map = event->map;
  if (map && event->loads > (map->slot.handle ? 1 : 0))
    return ANY_RANGE;
  if (map) {
    Span span = ferry_measure_map(host, map, ferry_settle_bounds(host, map));
    return span.is_known ? (Range){span.bytes.begin, span.bytes.end - 1}
                         : ANY_RANGE;
  }
  if (event->loads)
    return described_bytes(host, address);
  return (Range){0, event->size ? event->size - 1 : INT64_MAX};
}

const Data *ferry_event_data(Host *host, Event *event) {
  Data *data = &event->data;
  if (data->at.object)
    return data;
  data->at = ferry_reference(host, event->address);
  Range bytes = event_bytes(host, event, data->at);
  for (int load = 0; load < event->loads; ++load)
    data->at = ferry_dereference(host, data->at);
  if (bytes.low <= bytes.high) {
    bytes = ferry_add_ranges(bytes, data->at.offset);
    data->bytes = (Extent){bytes.low, bytes.high + (bytes.high < INT64_MAX)};
  }
  return data;
}
