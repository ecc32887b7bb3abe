/* Mappers for the allocatable components that a region reaches. */
#ifndef FERRY_FLANG_REPAIRS_MAPS_MAPPERS_H
#define FERRY_FLANG_REPAIRS_MAPS_MAPPERS_H

#include "translation/flang/repairs/maps/reach.h"

/* Whether flang made a mapper up, and the program did not declare it. */
bool ferry_is_flangs_mapper(MlirOperation mapper);
/* default_mappers.c: takes such a mapper off an implicit map. True if it
 * did. */
bool ferry_drop_default_mapper(const Site *site, MlirOperation map);
/* The program's own default mapper of a type, or a null op. */
MlirOperation ferry_declared_mapper(const Site *site, const RecordType *record);
/* Whether more is reached than the record's own bytes. */
bool ferry_is_deep(Records *records, const Reach *reach);
/* Has what is reached of a map's records mapped too. A declared mapper goes on
 * the map itself. One that is made for the reach does not move the records, so
 * it goes on a new copy of the map, which is the result; else that is null. */
MlirOperation ferry_deepen(Records *records, MlirOperation map,
                           const Reach *reach);
/* What stands for the object in the names of a mapper's entries: `tile_t%h`. */
const char *ferry_type_label(const RecordType *record);

#endif
