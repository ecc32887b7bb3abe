/* The bits of a map type, as libomptarget defines them, and their words. */
#ifndef FERRY_PLAN_FLAGS_H
#define FERRY_PLAN_FLAGS_H

#include <stddef.h>
#include <stdint.h>

#define MAP_TO UINT64_C(0x1)
#define MAP_FROM UINT64_C(0x2)
#define MAP_ALWAYS UINT64_C(0x4)
#define MAP_DELETE UINT64_C(0x8)
#define MAP_PTR_AND_OBJ UINT64_C(0x10)
#define MAP_TARGET_PARAM UINT64_C(0x20)
#define MAP_RETURN_PARAM UINT64_C(0x40)
#define MAP_PRIVATE UINT64_C(0x80)
#define MAP_LITERAL UINT64_C(0x100)
#define MAP_IMPLICIT UINT64_C(0x200)
#define MAP_CLOSE UINT64_C(0x400)
#define MAP_PRESENT UINT64_C(0x1000)
#define MAP_HOLD UINT64_C(0x2000)
#define MAP_ATTACH UINT64_C(0x4000)
#define MAP_NON_CONTIG (UINT64_C(1) << 44)

#define MAP_MOTION (MAP_TO | MAP_FROM)

/* The top 16 bits name the entry that this one is a member of, from 1. */
#define MAP_MEMBER_SHIFT 48
#define MAP_LAST_PARENT UINT64_C(0xffff)
#define MAP_MEMBER_MASK (MAP_LAST_PARENT << MAP_MEMBER_SHIFT)
#define MAP_MEMBER_OF(position) ((uint64_t)(position) << MAP_MEMBER_SHIFT)

/* The word for one bit; null if the runtime gives it no meaning. */
const char *ferry_map_bit_name(uint64_t bit);

/* Spells a map type, such as "to, always, member_of(1)", as snprintf would. */
size_t ferry_spell_map_type(uint64_t type, char *out, size_t capacity);

#endif
