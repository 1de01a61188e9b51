// Steps a scene through the C library, and prints the seconds and the hash as JSON: library SCENE STEPS

#define _POSIX_C_SOURCE 199309L

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "volery.h"

static void check(VoleryStatus status) {
  if (status != VOLERY_OK) {
    fprintf(stderr, "%s\n", volery_last_error());
    exit(1);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  Volery *world = NULL;
  check(volery_open(arguments[1], NULL, &world));

  double start = now();
  for (long left = atol(arguments[2]); left > 0; left--) check(volery_step(world));
  double seconds = now() - start;

  uint64_t hash = 0;
  check(volery_hash(world, &hash));
  printf("{\"stepping_seconds\": %.9f, \"hash\": \"%016" PRIx64 "\"}\n", seconds, hash);
  volery_close(world);
  return 0;
}
