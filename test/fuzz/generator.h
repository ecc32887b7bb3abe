/* Turns the fuzzer's bytes into the text of a module. Each byte makes one
 * choice. Most choices give a module that parses and verifies, so that the odd
 * ones reach Ferry; zeros, and the end of the bytes, give the plainest. */
#ifndef FERRY_TEST_FUZZ_GENERATOR_H
#define FERRY_TEST_FUZZ_GENERATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_VALUES = 24, MAPPERS = 3 };

typedef struct {
  int number; /* its name is %vN */
  const char *type;
} Ssa;

typedef struct {
  Ssa items[MOST_VALUES];
  int count;
} Values;

/* The values that an op may use. */
typedef struct {
  Values pointers, integers, maps;
  Ssa condition;
  int depth;
  bool in_target;
} Scope;

typedef struct {
  const uint8_t *bytes;
  size_t left;
  FILE *out;
  int last_value;
  int mapper_count;
  bool is_new; /* which generation's spelling is usual */
  bool has_debug_info;
  bool has_tasks; /* upstream fails on them for GPUs and 32-bit hosts */
  bool is_gpu;
  bool is_amdgpu; /* where the stack has an address space of its own */
} Generator;

/* choices.c */
unsigned pick(Generator *g, unsigned count);
bool one_in(Generator *g, unsigned count);
/* One of the alternatives between bars. It lasts until the module is made. */
const char *one_of(Generator *g, const char *alternatives);
__attribute__((format(printf, 2, 3))) void say(Generator *g, const char *format,
                                               ...);
/* Starts an op with one result. */
Ssa define(Generator *g, const char *type);
void remember(Values *values, Ssa value);
Ssa any(Generator *g, const Values *values);
void say_operands(Generator *g, const char *clause, const Values *values);
/* With a block argument for each, which `arguments` gets. */
void say_bindings(Generator *g, const char *clause, const Values *values,
                  Values *arguments);
void say_location(Generator *g);
void forget_choices(void);

/* maps.c */
const char *any_type(Generator *g);
void fill_scope(Generator *g, Scope *scope);
/* Writes a few maps, of which `words` are the usual map types. */
Values write_maps(Generator *g, Scope *scope, const char *words);

/* constructs.c */
void write_constructs(Generator *g, Scope *scope);
void write_accesses(Generator *g, const Values *pointers);

/* directives.c */
void write_directives(Generator *g, const Scope *outer);

/* module.c: the text is the caller's to free. */
char *generate_module(const uint8_t *bytes, size_t size);

#endif
