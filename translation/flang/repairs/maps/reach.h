/* Which components of a variable a region can reach. */
#ifndef FERRY_FLANG_REPAIRS_MAPS_REACH_H
#define FERRY_FLANG_REPAIRS_MAPS_REACH_H

#include "translation/flang/repairs/maps/records.h"

/* What is reached of a record, or of any element of an array of records. */
typedef struct Reach Reach;
struct Reach {
  const RecordType *record; /* null if there is nothing within to tell apart */
  bool is_whole;            /* everything in it, at every depth */
  bool is_followed;         /* it is a component whose data are to be mapped */
  Reach **fields;           /* each is null if that field is not reached */
};

const Reach *ferry_find_reach(Records *records, MlirValue variable,
                              const RecordType *record);
/* What is reached of one field. Null for nothing. */
const Reach *ferry_reach_of_field(Records *records, const Reach *reach,
                                  size_t index);

#endif
