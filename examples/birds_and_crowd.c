// A game's loop without the drawing: birds that dodge the game's own hawk, and a crowd that leaves a hall.
//
//   cargo build --release -p volery-c
//   cc examples/birds_and_crowd.c -I crates/volery-c/include -L target/release -lvolery_c -lm -o demo
//   LD_LIBRARY_PATH=target/release ./demo

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "volery.h"

enum { FRAMES_PER_SECOND = 144, MAX_ENTITIES = 256, HAWK = 0 };

// The game's own objects. An entity's index is its handle.
typedef struct {
  VoleryVec3 position;
  VoleryQuat rotation;
  bool is_outside;
} Entity;

static Entity entities[MAX_ENTITIES];
static VoleryTransform transforms[MAX_ENTITIES];

static void check(VoleryStatus status) {
  if (status != VOLERY_OK) {
    fprintf(stderr, "%s\n", volery_last_error());
    exit(EXIT_FAILURE);
  }
}

// Binds each agent of a group to an entity, from `first` on.
static size_t bind_group(Volery *volery, const char *group, uint64_t first) {
  size_t count;
  check(volery_read_transforms(volery, group, transforms, MAX_ENTITIES - first, &count));
  for (size_t i = 0; i < count; i++) check(volery_bind(volery, first + i, transforms[i].id));
  return count;
}

// One frame: time goes by, and each entity is put where its agent is.
static void play_frame(Volery *volery) {
  size_t count;
  check(volery_advance(volery, 1.0 / FRAMES_PER_SECOND, NULL));
  check(volery_read_transforms(volery, NULL, transforms, MAX_ENTITIES, &count));
  for (size_t i = 0; i < count; i++) {
    entities[transforms[i].handle].position = transforms[i].position;
    entities[transforms[i].handle].rotation = transforms[i].rotation;
  }
}

// `volery run SCENE --steps N` prints the same hash.
static void print_hash(const Volery *volery, const char *scene) {
  VoleryInfo info;
  uint64_t hash;
  check(volery_info(volery, &info));
  check(volery_hash(volery, &hash));
  printf("%s after %" PRIu64 " steps: %016" PRIx64 "\n", scene, info.steps, hash);
}

static void birds(void) {
  Volery *swarm;
  check(volery_open("swarm", NULL, &swarm));
  check(volery_bind_object(swarm, HAWK, "Predator_1"));
  size_t birds = bind_group(swarm, "boids", HAWK + 1);

  // For five seconds the hawk hunts by itself.
  for (int frame = 0; frame < 5 * FRAMES_PER_SECOND; frame++) play_frame(swarm);
  print_hash(swarm, "swarm");

  // Then the game flies it in a circle, while the swarm's box rises.
  for (int frame = 0; frame < 5 * FRAMES_PER_SECOND; frame++) {
    float time = (float)frame / FRAMES_PER_SECOND, x = 4 * cosf(time), z = 4 * sinf(time);
    check(volery_drive(swarm, HAWK, (VoleryVec3){x, 5, z}, (VoleryVec3){-z, 0, x}));
    check(volery_move_volume(swarm, "boids", (VoleryVec3){0, 5 + time, 0}));
    play_frame(swarm);
  }
  float height = 0;
  for (size_t bird = 1; bird <= birds; bird++) height += entities[bird].position.y / (float)birds;
  printf("the hawk circles at a height of %.1f, and %zu birds fly at %.1f\n", entities[HAWK].position.y, birds,
         height);
  volery_close(swarm);
}

static void crowd(void) {
  Volery *hall;
  check(volery_open("evacuation", NULL, &hall));
  check(volery_set_layout(hall, (VoleryLayout){.on_ground = true}));
  size_t people = bind_group(hall, "people", 0), outside = 0;

  for (int frame = 0; frame < 20 * FRAMES_PER_SECOND; frame++) {
    play_frame(hall);
    VoleryEvent event;
    size_t count;
    while (check(volery_poll(hall, &event, 1, &count)), count > 0) {
      if (event.kind == VOLERY_LEFT) entities[event.handle].is_outside = true;
    }
  }
  for (size_t person = 0; person < people; person++) outside += entities[person].is_outside;
  print_hash(hall, "evacuation");
  printf("%zu of %zu people are outside\n", outside, people);
  volery_close(hall);
}

int main(void) {
  birds();
  crowd();
  return EXIT_SUCCESS;
}
