/* A simulated program is linked with this library, whose only code is
 * runtime/simulator/interpose. Its main job is to depend on the simulator's
 * libcuda.so beside it. libomptarget asks for that name later, and gets the one
 * that is already loaded, whatever driver or stub the environment offers. */
