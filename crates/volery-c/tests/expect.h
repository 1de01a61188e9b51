// Checks that say where they failed.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "volery.h"

#define EXPECT(condition)                                                                                \
  do {                                                                                                   \
    if (!(condition)) {                                                                                  \
      fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, volery_last_error()); \
      exit(EXIT_FAILURE);                                                                                \
    }                                                                                                    \
  } while (0)

#define OK(call) EXPECT((call) == VOLERY_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(volery_last_error(), words))
