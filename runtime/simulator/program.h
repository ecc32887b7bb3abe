/* What the simulator learns from a program's calls of libomptarget. */
#ifndef FERRY_SIMULATOR_PROGRAM_H
#define FERRY_SIMULATOR_PROGRAM_H

#include "runtime/libomptarget.h"

#pragma GCC visibility push(default)

void ferry_sim_note_binary(const OffloadBinary *binary);
/* Null says that this host thread's launch is over. */
void ferry_sim_note_launch(const LaunchArguments *arguments);

#pragma GCC visibility pop

#endif
