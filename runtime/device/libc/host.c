/* Output and exit, which only the host can do. If an image has the variable
 * __llvm_rpc_client, libomptarget fills it in and runs a thread that serves
 * requests, on NVIDIA and AMD alike.
 *
 * A request goes through a port in the host's memory: a packet of 64 bytes, and
 * a flag for each side. The device owns the packet while the flags are equal,
 * and each side hands it over by flipping its own. One port is enough, since
 * there is one server, and it keeps the lines in order. */
#include "runtime/device/libc/libc.h"
#include "runtime/device/libc/lock.h"

/* The numbers and layouts are those of LLVM's libc/shared/rpc.h. */
enum {
  REQUEST_EXIT = 'c' << 24 | 1,
  REQUEST_WRITE_OUTPUT = 'c' << 24 | 2,
  REQUEST_WRITE_ERROR = 'c' << 24 | 3,
  REQUEST_FLUSH = 'c' << 24 | 19,
  PACKET_BYTES = 64,
  MOST_PORTS = 4096,
};

typedef struct {
  uint64_t lanes;
  uint32_t request;
} Header;

typedef struct {
  uint32_t port_count;
  uint32_t *hosts_flag, *own_flag;
  Header *header;
  uint64_t *packet;
  uint32_t locks[MOST_PORTS / 32];
} Client;

__attribute__((visibility("protected"))) Client __llvm_rpc_client;
#define CLIENT __llvm_rpc_client

static uint32_t read_flag(const uint32_t *flag) {
  return __scoped_atomic_load_n(flag, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
}

static void await_packet(void) {
  uint32_t own = read_flag(CLIENT.own_flag);
  while (read_flag(CLIENT.hosts_flag) != own)
    __gpu_thread_suspend();
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_SYSTEM);
}

/* Hands the packet to the host, and waits until it comes back. */
static void exchange(void) {
  uint32_t flipped = !read_flag(CLIENT.own_flag);
  __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_SYSTEM);
  __scoped_atomic_store_n(CLIENT.own_flag, flipped, __ATOMIC_RELAXED,
                          __MEMORY_SCOPE_SYSTEM);
  await_packet();
}

/* Whichever lane this is, it uses the packet of the first. */
static void begin(uint32_t request) {
  await_packet();
  *CLIENT.header = (Header){.lanes = 1, .request = request};
}

/* The length comes first, and the bytes follow it through as many packets as
 * they need. */
static void write_text(Stream stream, Text text) {
  begin(stream == STANDARD_OUTPUT ? REQUEST_WRITE_OUTPUT : REQUEST_WRITE_ERROR);
  CLIENT.packet[0] = text.length;
  size_t used = sizeof *CLIENT.packet;
  for (size_t i = 0; i < text.length; i++) {
    if (used == PACKET_BYTES) {
      exchange();
      used = 0;
    }
    ((char *)CLIENT.packet)[used++] = text.bytes[i];
  }
  exchange();
}

typedef struct {
  Stream stream;
  Text text;
} Output;

/* The host's Fortran units have buffers of their own. A line that waited in C's
 * would come out after all that the host writes later. */
static void write_and_flush(void *argument) {
  const Output *output = argument;
  write_text(output->stream, output->text);
  begin(REQUEST_FLUSH);
  CLIENT.packet[0] = 0; /* All of C's streams. */
  exchange();
}

void __ferry_write(Stream stream, Text text) {
  exclusively(CLIENT.locks, write_and_flush, &(Output){stream, text});
}

typedef struct {
  int status;
  const Text *pieces;
  int count;
} Exit;

/* The last packet never comes back, so this thread keeps the port, and the
 * kernel cannot end and let the host go on before the server has acted. */
static void say_and_exit(void *argument) {
  const Exit *exit = argument;
  for (int i = 0; i < exit->count; i++)
    write_text(STANDARD_ERROR, exit->pieces[i]);
  begin(REQUEST_EXIT);
  exchange();
  CLIENT.packet[0] = (uint32_t)exit->status;
  exchange();
}

__attribute__((noinline, cold)) void
__ferry_exit(int status, const Text *pieces, int count) {
  exclusively(CLIENT.locks, say_and_exit, &(Exit){status, pieces, count});
  __builtin_trap();
}

__attribute__((noinline, cold)) void __ferry_fail(const char *message) {
  Text pieces[] = {LITERAL("ferry: error: in a kernel: "),
                   {message, strlen(message)},
                   LITERAL("\n")};
  __ferry_exit(1, pieces, sizeof pieces / sizeof *pieces);
}
