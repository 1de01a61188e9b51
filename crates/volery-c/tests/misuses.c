// Each mistake of a host's gets its own status and a message that names it, and changes nothing.

#include <math.h>

#include "expect.h"

static const VoleryVec3 ZERO = {0, 0, 0};

static void opening(void) {
  Volery *volery = (Volery *)&volery;
  FAILS(volery_open("swarn", NULL, &volery), VOLERY_BAD_SCENE, "did you mean `swarm`");
  EXPECT(volery == NULL);
  FAILS(volery_open("no/such/scene.toml", NULL, &volery), VOLERY_BAD_SCENE, "no/such/scene.toml");
  FAILS(volery_open(NULL, NULL, &volery), VOLERY_BAD_ARGUMENT, "scene: is null");
  FAILS(volery_open("\xff", NULL, &volery), VOLERY_BAD_ARGUMENT, "UTF-8");
  FAILS(volery_open("swarm", NULL, NULL), VOLERY_BAD_ARGUMENT, "volery: is null");

  const char typo[] = "[groups.birds]\ncuont = 3", zero[] = "\"a\\u0000b\" = 1", cut_short[] = "{\"objects\": [";
  FAILS(volery_open_text(typo, strlen(typo), NULL, &volery), VOLERY_BAD_SCENE, "scene:2");
  FAILS(volery_open_text(zero, strlen(zero), NULL, &volery), VOLERY_BAD_SCENE, "b: ");
  FAILS(volery_open_text(cut_short, strlen(cut_short), NULL, &volery), VOLERY_BAD_SCENE, "scene");
  FAILS(volery_open_text(NULL, 5, NULL, &volery), VOLERY_BAD_ARGUMENT, "text: is null");
  FAILS(volery_open_text(typo, SIZE_MAX, NULL, &volery), VOLERY_BAD_ARGUMENT, "length");

  const char *settings[] = {"groups.boids.max_speed=-1", NULL};
  FAILS(volery_open("swarm", &(VoleryOptions){settings, 1, 0}, &volery), VOLERY_BAD_SCENE, "max_speed");
  FAILS(volery_open("swarm", &(VoleryOptions){settings, 2, 0}, &volery), VOLERY_BAD_ARGUMENT, "setting: is null");
  FAILS(volery_open("swarm", &(VoleryOptions){NULL, 1, 0}, &volery), VOLERY_BAD_ARGUMENT, "settings: is null");
  FAILS(volery_open("swarm", &(VoleryOptions){.threads = 5000}, &volery), VOLERY_BAD_ARGUMENT, "threads");
  EXPECT(volery == NULL);
}

static void null_pointers(Volery *swarm) {
  size_t count;
  VoleryInfo info;
  const VoleryGroup *groups;
  volery_close(NULL);
  FAILS(volery_step(NULL), VOLERY_BAD_ARGUMENT, "volery: is null");
  FAILS(volery_info(NULL, &info), VOLERY_BAD_ARGUMENT, "volery: is null");
  FAILS(volery_info(swarm, NULL), VOLERY_BAD_ARGUMENT, "info");
  FAILS(volery_hash(swarm, NULL), VOLERY_BAD_ARGUMENT, "hash");
  FAILS(volery_transform(swarm, 1, NULL), VOLERY_BAD_ARGUMENT, "transform");
  FAILS(volery_read_transforms(swarm, NULL, NULL, 31, &count), VOLERY_BAD_ARGUMENT, "buffer");
  FAILS(volery_read_matrices(swarm, NULL, NULL, 0, NULL), VOLERY_BAD_ARGUMENT, "count");
  FAILS(volery_poll(swarm, NULL, 1, &count), VOLERY_BAD_ARGUMENT, "events");
  FAILS(volery_groups(swarm, &groups, NULL), VOLERY_BAD_ARGUMENT, "count");
  FAILS(volery_pending(swarm, NULL, &count), VOLERY_BAD_ARGUMENT, "list");
  FAILS(volery_bind_object(swarm, 2, NULL), VOLERY_BAD_ARGUMENT, "name");
  FAILS(volery_spawn(swarm, 2, NULL, ZERO, ZERO), VOLERY_BAD_ARGUMENT, "group");
  FAILS(volery_move_volume(swarm, NULL, ZERO), VOLERY_BAD_ARGUMENT, "group");
  FAILS(volery_move_target(swarm, NULL, ZERO), VOLERY_BAD_ARGUMENT, "group");
  FAILS(volery_set(swarm, NULL), VOLERY_BAD_ARGUMENT, "setting");
}

static void buffers(const Volery *swarm) {
  // On the heap, where valgrind sees a write past the end.
  VoleryTransform *transforms = malloc(29 * sizeof *transforms);
  size_t count;
  FAILS(volery_read_transforms(swarm, "boids", transforms, 29, &count), VOLERY_BUFFER_TOO_SHORT, "29 of 30");
  EXPECT(count == 30);
  FAILS(volery_read_matrices(swarm, NULL, NULL, 0, &count), VOLERY_BUFFER_TOO_SHORT, "0 of 31");
  EXPECT(count == 31);
  FAILS(volery_read_transforms(swarm, NULL, transforms, SIZE_MAX, &count), VOLERY_BAD_ARGUMENT, "cannot have");
  FAILS(volery_read_transforms(swarm, "bods", transforms, 29, &count), VOLERY_REFUSED, "did you mean `boids`");
  EXPECT(count == 0);
  free(transforms);
}

static void handles(Volery *swarm) {
  VoleryTransform transform;
  FAILS(volery_transform(swarm, 9, &transform), VOLERY_NOT_BOUND, "9");
  FAILS(volery_unbind(swarm, 9), VOLERY_NOT_BOUND, "9");
  FAILS(volery_remove(swarm, VOLERY_UNBOUND), VOLERY_NOT_BOUND, "no agent");
  FAILS(volery_drive(swarm, 9, ZERO, ZERO), VOLERY_NOT_BOUND, "9");
  FAILS(volery_release(swarm, 9), VOLERY_NOT_BOUND, "9");
  FAILS(volery_send(swarm, 9, ZERO), VOLERY_NOT_BOUND, "9");
  FAILS(volery_set_scale(swarm, 9, 2), VOLERY_NOT_BOUND, "9");
  FAILS(volery_bind(swarm, 1, 5), VOLERY_REFUSED, "already bound");
  FAILS(volery_bind(swarm, 2, 500), VOLERY_REFUSED, "500");
  FAILS(volery_bind(swarm, VOLERY_UNBOUND, 5), VOLERY_REFUSED, "no handle");
  FAILS(volery_bind_object(swarm, 2, "Predator1"), VOLERY_REFUSED, "Predator_1");
  FAILS(volery_spawn(swarm, 1, "boids", ZERO, ZERO), VOLERY_REFUSED, "already bound");
}

static void numbers(Volery *swarm) {
  const VoleryVec3 nowhere = {0, NAN, 0};
  FAILS(volery_advance(swarm, NAN, NULL), VOLERY_REFUSED, "elapsed");
  FAILS(volery_advance(swarm, -1, NULL), VOLERY_REFUSED, "elapsed");
  FAILS(volery_advance(swarm, INFINITY, NULL), VOLERY_REFUSED, "elapsed");
  FAILS(volery_set_steps_per_second(swarm, -60), VOLERY_REFUSED, "steps_per_second");
  FAILS(volery_set_longest_frame(swarm, 0), VOLERY_REFUSED, "longest_frame");
  FAILS(volery_set_layout(swarm, (VoleryLayout){.scale = -1}), VOLERY_REFUSED, "scale");
  FAILS(volery_set_scale(swarm, 1, NAN), VOLERY_REFUSED, "scale");
  FAILS(volery_spawn(swarm, 2, "boids", nowhere, ZERO), VOLERY_REFUSED, "position");
  FAILS(volery_drive(swarm, 1, ZERO, nowhere), VOLERY_REFUSED, "velocity");
  FAILS(volery_send(swarm, 1, ZERO), VOLERY_REFUSED, "walker");
  FAILS(volery_move_volume(swarm, "predators", ZERO), VOLERY_REFUSED, "not a swarm");
  FAILS(volery_move_target(swarm, "boids", ZERO), VOLERY_REFUSED, "seek");
  FAILS(volery_startle(swarm, ZERO, -1), VOLERY_REFUSED, "radius");
  FAILS(volery_set(swarm, "groups.boids.max_sped=1"), VOLERY_REFUSED, "did you mean `max_speed`");
  FAILS(volery_set_all(swarm, (const char *[]){"seed=2", "dt=0"}, 2), VOLERY_REFUSED, "dt");
}

int main(void) {
  EXPECT(strcmp(volery_last_error(), "") == 0);
  opening();

  Volery *misused, *untouched;
  OK(volery_open("swarm", NULL, &misused));
  OK(volery_open("swarm", NULL, &untouched));
  OK(volery_bind(misused, 1, 0));
  null_pointers(misused);
  buffers(misused);
  handles(misused);
  numbers(misused);

  uint64_t hash, expected;
  OK(volery_advance(misused, 0.2, NULL));
  OK(volery_advance(untouched, 0.2, NULL));
  OK(volery_hash(misused, &hash));
  OK(volery_hash(untouched, &expected));
  EXPECT(hash == expected);
  volery_close(misused);
  volery_close(untouched);
}
