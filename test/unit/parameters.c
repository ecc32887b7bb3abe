/* What a kernel is passed, and how a region reaches device addresses. */
#include "test/unit/constructs.h"

static int32_t number = 5, other;
static double triple[3];
static struct {
  int32_t *data;
  int64_t rest[2];
} d = {.data = &other};

static bool param_is(size_t index, ParamKind kind, const Map *map,
                     int64_t device, int64_t fallback) {
  if (index >= plan.params.count)
    return false;
  const Param *param = &plan.params.items[index];
  return param->kind == kind && param->map == map &&
         value(param->device) == device && value(param->fallback) == fallback;
}

/* Maps in their order, and then has_device_addr. The fallback gets
 * addresses. */
static void order(void) {
  start(CONSTRUCT_TARGET, GENERATION_23);
  Map *resident = map_in(&construct.has_device_addr, &other, 4, MAP_TO);
  resident->purpose = PURPOSE_HAS_DEVICE;
  attach(POINTEE(d, data, 0));
  Map *small = VARIABLE(number, 0), *large = VARIABLE(triple, 0);
  small->passing = large->passing = PASS_COPY;
  Map *parent = VARIABLE(d, MAP_TO);
  member(parent, VARIABLE(d.rest, MAP_TO));
  CHECK(run_plan() && plan.params.count == 4);
  CHECK(param_is(0, PARAM_BITS, small, 5, at(&number)));
  CHECK(param_is(1, PARAM_PRIVATE, large, at(triple), at(triple)));
  CHECK(param_is(2, PARAM_ADDRESS, parent, at(&d), at(&d)));
  CHECK(param_is(3, PARAM_ADDRESS, resident, at(&other), at(&other)));
}

/* An address goes as it is; a descriptor, which flang marks always, is
 * copied. */
static void has_device_addr(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  map_in(&construct.has_device_addr, &other, 4, MAP_MOTION)->purpose =
      PURPOSE_HAS_DEVICE;
  map_in(&construct.has_device_addr, &d, 24, MAP_ALWAYS | MAP_TO)->purpose =
      PURPOSE_HAS_DEVICE;
  EXPECT({at(&other), at(&other), 4, 0x120}, {at(&d), at(&d), 24, 0x25});
}

static void members_need_no_parameter(void) {
  start(CONSTRUCT_TARGET, GENERATION_23);
  Map *parent = VARIABLE(d, MAP_TO);
  Map *field = member(parent, VARIABLE(d.rest[1], MAP_TO));
  field->is_used = true;
  CHECK(run_plan() && plan.params.count == 1);
  CHECK(ferry_place(&plan, field)->via == parent);
  CHECK(ferry_place(&plan, field)->via_offset == 16);

  field->offset = field->address_offset = UNKNOWN_OFFSET;
  CHECK(run_plan() && plan.params.count == 2);
  CHECK(param_is(1, PARAM_ADDRESS, field, at(&d.rest[1]), at(&d.rest[1])));
  CHECK(plan.entries.items[4].flags == M(1) + 0x20);
  CHECK(value(plan.entries.items[4].size) == 0);
}

/* The kernel rebuilds a descriptor that is not mapped around its data. */
static void lone_pointee(void) {
  start(CONSTRUCT_TARGET, GENERATION_23);
  Map *map = POINTEE(d, data, MAP_TO);
  map->says.ref_ptee = true;
  EXPECT({at(&d), at(&other), 4, 33}, RESERVED);
  map->is_used = true;
  EXPECT({at(&other), at(&other), 4, 33}, {at(&d), at(&d), 24, 0xa1}, RESERVED);
  CHECK(param_is(0, PARAM_POINTEE, map, at(&other), at(&d)));
  CHECK(param_is(1, PARAM_HOLDER, map, at(&d), at(&d)));
}

static void host_values(void) {
  start(CONSTRUCT_TARGET, GENERATION_22);
  HostValue *all = FERRY_NEW(&arena, HostValue, 2);
  all[0].value = constant(1);
  all[1].value = dynamic(77);
  construct.host_values = all;
  construct.host_value_count = 2;
  CHECK(run_plan() && plan.entries.count == 0);
  construct.passes_host_values = true;
  EXPECT({77, 77, 0, 0x120});
  CHECK(param_is(0, PARAM_VALUE, NULL, 77, 77));
}

static void use_device(void) {
  start(CONSTRUCT_DATA, GENERATION_22);
  Map *mapped = VARIABLE(triple, MAP_TO);
  Map *same = map_in(&construct.use_device_addr, triple, 24, MAP_MOTION);
  Map *earlier = map_in(&construct.use_device_addr, &number, 4, MAP_MOTION);
  Map *pointer = map_in(&construct.use_device_ptr, &d, 8, MAP_RETURN_PARAM);
  pointer->holds = HOLDS_POINTER;
  EXPECT({at(triple), at(triple), 24, 0x41},
         {at(&number), at(&number), 0, 0x40},
         {at(&other), at(&other), 0, 0x40});
  CHECK(ferry_place(&plan, same)->via == mapped);
  CHECK(ferry_place(&plan, mapped)->returned == 0);
  CHECK(ferry_place(&plan, earlier)->returned == 1);
  CHECK(ferry_place(&plan, pointer)->returned == 2);
}

int main(void) {
  order();
  has_device_addr();
  members_need_no_parameter();
  lone_pointee();
  host_values();
  use_device();
  return verdict();
}
