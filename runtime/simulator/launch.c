/* A launch, from its parameters to its last team. The calling host thread is
 * the first worker. The others are host threads that end with the launch, so
 * the simulator has none between launches, and the program may fork. */
#include "runtime/simulator/machine.h"

#include <string.h>

/* What an AMD kernel reads its grid from, in code object version 5. */
typedef struct {
  uint32_t teams[3];
  uint16_t threads[3];
  uint8_t zero[46];
  uint16_t dimensions;
  uint8_t unset[54];
  uint32_t dynamic_shared_size;
  uint8_t rest[132];
} ImplicitArguments;

typedef struct {
  uint16_t header, dimensions, threads[3], reserved;
  uint32_t all_threads[3];
  uint8_t rest[40];
} DispatchPacket;

static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static Worker *spares;

static Worker *take_worker(void) {
  pthread_mutex_lock(&spares_lock);
  Worker *worker = spares;
  if (worker)
    spares = worker->next_spare;
  pthread_mutex_unlock(&spares_lock);
  return worker ? worker : ferry_reserve(sizeof(Worker));
}

static void return_worker(Worker *worker) {
  pthread_mutex_lock(&spares_lock);
  worker->next_spare = spares;
  spares = worker;
  pthread_mutex_unlock(&spares_lock);
}

static uint64_t to_constant_memory(const Launch *launch, const void *bytes,
                                   uint64_t size, const char *name) {
  Arena *arena = &launch->module->device->arena;
  uint64_t address = ferry_allocate(arena, size, BLOCK_CONSTANT, name);
  if (!address)
    ferry_stop_host("the simulated GPU has no memory left to launch %s",
                    launch->kernel->name);
  if (size)
    memcpy(ferry_bytes_at(arena, address), bytes, size);
  return address;
}

static void describe_grid_to_amd(Launch *launch) {
  ImplicitArguments implicit = {
      .dimensions = 1, .dynamic_shared_size = launch->dynamic_shared_size};
  DispatchPacket packet = {.dimensions = 3};
  for (int i = 0; i < 3; i++) {
    implicit.teams[i] = launch->teams[i];
    implicit.threads[i] = packet.threads[i] = launch->threads[i];
    packet.all_threads[i] = launch->teams[i] * launch->threads[i];
    if (packet.all_threads[i] > 1)
      implicit.dimensions = i + 1;
  }
  launch->implicit_address = to_constant_memory(
      launch, &implicit, sizeof implicit, "the implicit arguments");
  launch->packet_address =
      to_constant_memory(launch, &packet, sizeof packet, "the dispatch packet");
}

static bool are_coprime(uint64_t a, uint64_t b) {
  while (b) {
    uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a == 1;
}

static void shuffle_teams(Launch *launch, uint64_t *random) {
  launch->first_team = ferry_random(random) % launch->team_count;
  launch->team_stride = ferry_random(random) % launch->team_count;
  while (!are_coprime(launch->team_stride, launch->team_count))
    launch->team_stride++;
}

static void *work(void *worker) {
  ferry_work(worker);
  return NULL;
}

/* A launch that fits one worker gets one, so its order is the seed's alone. */
static void run_workers(Launch *launch, uint64_t *random) {
  uint64_t wanted = (launch->team_count - 1) / RESIDENT_TEAMS + 1;
  Worker *workers[MOST_CORES];
  unsigned count = 0;
  do {
    Worker *worker = take_worker();
    worker->launch = launch;
    worker->random = ferry_random(random);
    if (count && pthread_create(&worker->host_thread, NULL, work, worker)) {
      return_worker(worker);
      break;
    }
    workers[count++] = worker;
  } while (count < wanted && count < ferry_settings.cores);

  ferry_work(workers[0]);
  while (count--) {
    if (count)
      pthread_join(workers[count]->host_thread, NULL);
    return_worker(workers[count]);
  }
}

void ferry_run(Launch *launch) {
  static _Atomic uint64_t launches;
  uint64_t seed = ferry_settings.seed;
  uint64_t random = ferry_random(&seed) + launches++;

  launch->team_count =
      (uint64_t)launch->teams[0] * launch->teams[1] * launch->teams[2];
  launch->thread_count =
      launch->threads[0] * launch->threads[1] * launch->threads[2];
  launch->passed_size = ferry_passed_parameter_size();
  launch->parameter_address = to_constant_memory(
      launch, launch->parameters, launch->parameter_size, "the parameters");
  if (ferry_settings.lanes == SIM_AMD_LANES)
    describe_grid_to_amd(launch);
  shuffle_teams(launch, &random);

  run_workers(launch, &random);

  Arena *arena = &launch->module->device->arena;
  ferry_release(arena, launch->parameter_address, BLOCK_CONSTANT);
  ferry_release(arena, launch->implicit_address, BLOCK_CONSTANT);
  ferry_release(arena, launch->packet_address, BLOCK_CONSTANT);
}
