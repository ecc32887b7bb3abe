/* The name that a user knows an entry by.
 *
 * A label spells a whole clause item, such as `tiles(2_8)%h(1:n)`, of which the
 * name is `tiles%h`. A mapper serves many variables, so its labels begin with a
 * placeholder, as in `tile_t%h`. The name of the mapped object replaces that.
 *
 * Ferry's mapper asks how many entries there are, pushes one for the whole
 * object, and then its own. Nothing marks its end, so an entry is taken to
 * belong to the innermost object that holds its bytes or its pointer. */
#include "runtime/observe/observe.h"
#include "translation/plan/flags.h"

#include <ctype.h>
#include <string.h>

/* Data that a separate entry attaches have no address within the object. */
static const char *address_in_owner(const Item *item) {
  if (item->type & (MAP_ATTACH | MAP_PTR_AND_OBJ))
    return item->base;
  return item->type & MAP_MEMBER_MASK ? item->begin : NULL;
}

static bool holds(const Item *object, const char *address) {
  return (uintptr_t)address - (uintptr_t)object->begin < object->size;
}

void ferry_add_component(Call *call, Item item) {
  if (item.type == MAP_LITERAL && !item.begin) {
    call->object = 0;
    call->outermost = (uint32_t)call->count + 1;
    return;
  }
  const char *address = address_in_owner(&item);
  while (address && call->object > call->outermost &&
         !holds(&call->items[call->object - 1], address))
    call->object = call->items[call->object - 1].owner;
  item.owner = call->object;
  item.outermost = call->object ? call->outermost : 0;
  ferry_add_item(call, item);
  if (call->outermost && call->begins_object)
    call->object = (uint32_t)call->count;
  call->begins_object = false;
}

const Item *ferry_owner_of(const Call *call, const Item *item) {
  const Item *attach = item->owner && !address_in_owner(item)
                           ? ferry_find_attach((Call *)call, item)
                           : NULL;
  uint32_t owner = attach ? attach->owner : item->owner;
  return owner ? &call->items[owner - 1] : NULL;
}

typedef struct {
  char *next, *last;
} Output;

static void append_without_subscripts(Output *out, const char *text,
                                      const char *end) {
  for (int depth = 0; text < end; ++text) {
    depth += *text == '(' || *text == '[';
    if (!depth && out->next < out->last)
      *out->next++ = *text;
    depth -= depth && (*text == ')' || *text == ']');
  }
}

/* In one of flang's symbols, the name follows the last capital. */
const char *ferry_plain_name(const char *symbol, const char *end) {
  const char *name = symbol;
  if (end - symbol > 2 && strncmp(symbol, "_Q", 2) == 0)
    for (const char *c = symbol; c + 1 < end && *c != '%' && *c != '('; ++c)
      name = isupper((unsigned char)*c) ? c + 1 : name;
  return name;
}

static void append_variable(Output *out, const Item *item) {
  Label label = ferry_read_label(item->label);
  const char *end = label.first + label.first_length;
  const char *name = ferry_plain_name(label.first, end);
  if (name == end) {
    name = "unknown";
    end = name + strlen(name);
  }
  /* Flang calls a component without a clause `state.eta.implicit_map`. */
  static const char suffix[] = ".implicit_map";
  const char *cut = memmem(name, (size_t)(end - name), suffix, strlen(suffix));
  char *start = out->next;
  append_without_subscripts(out, name, cut ? cut : end);
  for (char *c = start; cut && c < out->next; ++c)
    if (*c == '.')
      *c = '%';
}

static void append_name(Output *out, const Call *call, const Item *item,
                        int level) {
  const Item *owner = ferry_owner_of(call, item);
  Label label = ferry_read_label(item->label);
  const char *path = memchr(label.first, '%', (size_t)label.first_length);
  if (!owner ||
      (!path && item->label != owner->label && !address_in_owner(item))) {
    append_variable(out, item);
  } else if (level == MOST_OWNERS) {
    static const char gap[] = "%...";
    append_variable(out, &call->items[item->outermost - 1]);
    append_without_subscripts(out, gap, gap + strlen(gap));
  } else {
    /* A mapper hands its object's label on to entries that have none. */
    bool is_own = path && item->label != owner->label;
    append_name(out, call, owner, level + 1);
    if (is_own)
      append_without_subscripts(out, path, label.first + label.first_length);
  }
}

void ferry_name_item(const Call *call, const Item *item, char *out,
                     size_t room) {
  if (!room)
    return;
  Output output = {out, out + room - 1};
  append_name(&output, call, item, 0);
  out[output.next - out] = '\0';
}
