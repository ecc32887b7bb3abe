/* Streams and events. All work is done when it is queued, so they are always
 * complete, and one handle serves for all. */
#include "runtime/simulator/driver/driver.h"

static char handle;

DRIVER cuStreamCreate(Stream *stream, unsigned flags) {
  *stream = (Stream)&handle;
  return SUCCESS;
}

DRIVER cuStreamDestroy_v2(Stream stream) { return SUCCESS; }
DRIVER cuStreamSynchronize(Stream stream) { return SUCCESS; }
DRIVER cuStreamQuery(Stream stream) { return SUCCESS; }

DRIVER cuStreamWaitEvent(Stream stream, Event event, unsigned flags) {
  return SUCCESS;
}

DRIVER cuStreamAddCallback(Stream stream,
                           void (*callback)(Stream, Result, void *), void *data,
                           unsigned flags) {
  callback(stream, SUCCESS, data);
  return SUCCESS;
}

DRIVER cuLaunchHostFunc(Stream stream, void (*callback)(void *), void *data) {
  callback(data);
  return SUCCESS;
}

DRIVER cuEventCreate(Event *event, unsigned flags) {
  *event = (Event)&handle;
  return SUCCESS;
}

DRIVER cuEventDestroy(Event event) { return SUCCESS; }
DRIVER cuEventRecord(Event event, Stream stream) { return SUCCESS; }
DRIVER cuEventSynchronize(Event event) { return SUCCESS; }
DRIVER cuEventQuery(Event event) { return SUCCESS; }
