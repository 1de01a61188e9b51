// What the example leaves out: scene text and files, names, threads, and the host's own agents.
// Its argument is a folder to write in.

#include <dirent.h>
#include <math.h>

#include "expect.h"

static const VoleryVec3 ZERO = {0, 0, 0};

static Volery *open_text(const char *text, const VoleryOptions *options) {
  Volery *volery;
  OK(volery_open_text(text, strlen(text), options, &volery));
  return volery;
}

static uint64_t hash_after(Volery *volery, int steps) {
  uint64_t hash;
  while (steps--) OK(volery_step(volery));
  OK(volery_hash(volery, &hash));
  return hash;
}

static int running_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  EXPECT(tasks);
  for (struct dirent *task; (task = readdir(tasks));) count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

static void threads_change_nothing_and_start_only_when_asked_for(void) {
  const char *scene = "world.size = [4000, 4000]\ngroups.birds.count = 5000";
  Volery *alone = open_text(scene, NULL);
  uint64_t hash = hash_after(alone, 2);
  EXPECT(running_threads() == 1);
  volery_close(alone);

  Volery *shared = open_text(scene, &(VoleryOptions){.threads = 3});
  EXPECT(hash_after(shared, 2) == hash && running_threads() == 4);
  volery_close(shared);
}

static void brakeza3d_json_opens_with_its_pending_members(const char *folder) {
  const char *json =
      "{\"objects\": ["
      "  {\"name\": \"Flock\", \"type\": 12, \"boids\": [\"Wren\", \"Lark\"]},"
      "  {\"name\": \"Wren\", \"position\": {\"x\": 1, \"y\": 0, \"z\": 0}},"
      "  {\"name\": \"Rock\", \"position\": {\"x\": 0, \"y\": -9, \"z\": 0}}"
      "]}";
  char path[4096];
  snprintf(path, sizeof path, "%s/scene.json", folder);
  FILE *file = fopen(path, "w");
  EXPECT(file && fputs(json, file) >= 0 && fclose(file) == 0);
  Volery *from_file, *swarm = open_text(json, NULL);
  OK(volery_open(path, NULL, &from_file));
  EXPECT(hash_after(from_file, 10) == hash_after(swarm, 10));
  volery_close(from_file);

  const VoleryGroup *groups;
  const VoleryObject *objects;
  const VoleryPending *pending;
  size_t count;
  OK(volery_groups(swarm, &groups, &count));
  EXPECT(count >= 1 && strcmp(groups[0].name, "Flock.boids") == 0);
  OK(volery_objects(swarm, &objects, &count));
  EXPECT(count == 2 && strcmp(objects[0].name, "Wren") == 0 && objects[0].id == 0);
  EXPECT(strcmp(objects[1].name, "Rock") == 0 && objects[1].id == VOLERY_NO_ID);
  OK(volery_pending(swarm, &pending, &count));
  EXPECT(count == 1 && strcmp(pending[0].name, "Lark") == 0 && strcmp(pending[0].group, groups[0].name) == 0);

  VoleryEvent events[4];
  OK(volery_set(swarm, "objects.2={ name = 'Lark', position = [1, 2, 3] }"));
  OK(volery_pending(swarm, &pending, &count));
  EXPECT(count == 0);
  OK(volery_poll(swarm, events, 4, &count));
  EXPECT(count == 1 && events[0].kind == VOLERY_ENTERED && events[0].id == 1 && events[0].step == 10);
  volery_close(swarm);
}

static void a_spawned_walker_is_sent_and_arrives(void) {
  const char *settings[] = {"groups.people.count=0", "groups.people.on_arrival=stay"};
  Volery *hall;
  OK(volery_open("evacuation", &(VoleryOptions){settings, 2, 0}, &hall));
  // Centimetres, from the middle of the hall.
  OK(volery_set_layout(hall, (VoleryLayout){{10, 6, 0}, 100, true}));
  OK(volery_set_steps_per_second(hall, 40));
  OK(volery_set_longest_frame(hall, 10));
  OK(volery_spawn(hall, 42, "people", ZERO, ZERO));
  OK(volery_set_scale(hall, 42, 2));
  OK(volery_send(hall, 42, (VoleryVec3){0, 0, -400}));

  uint32_t steps;
  size_t count;
  VoleryEvent event;
  VoleryTransform walker;
  VoleryMatrix matrix;
  OK(volery_advance(hall, 5, &steps));
  OK(volery_poll(hall, &event, 1, &count));
  EXPECT(steps == 200 && count == 1 && event.kind == VOLERY_ARRIVED && event.handle == 42);
  OK(volery_transform(hall, 42, &walker));
  EXPECT(walker.position.y == 0 && hypotf(walker.position.x, walker.position.z + 400) < 60);
  OK(volery_read_matrices(hall, "people", &matrix, 1, &count));
  EXPECT(matrix.m[14] == walker.position.z && matrix.m[10] < -1.9f && fabsf(matrix.m[5] - 2) < 1e-4f);

  VoleryInfo info;
  OK(volery_remove(hall, 42));
  OK(volery_info(hall, &info));
  EXPECT(info.agents == 0 && info.dimensions == 2 && info.steps_per_second == 40 && fabs(info.time - 10) < 1e-9);
  volery_close(hall);
}

static void a_driven_bird_faces_its_way_until_it_is_released(void) {
  Volery *swarm;
  VoleryTransform bird;
  OK(volery_open("swarm", NULL, &swarm));
  OK(volery_bind_object(swarm, 0, "Boid_7"));
  OK(volery_set_poise(swarm, 0, 0));
  OK(volery_drive(swarm, 0, (VoleryVec3){1, 2, 3}, (VoleryVec3){0, 0, 1}));
  OK(volery_step(swarm));
  OK(volery_transform(swarm, 0, &bird));
  EXPECT(bird.id == 6 && bird.position.z == 3 && fabsf(bird.rotation.w) > 0.9999f && bird.bank == 0);
  OK(volery_release(swarm, 0));
  OK(volery_step(swarm));
  OK(volery_transform(swarm, 0, &bird));
  EXPECT(bird.position.z != 3 && bird.speed > 0);
  OK(volery_unbind(swarm, 0));
  EXPECT(volery_transform(swarm, 0, &bird) == VOLERY_NOT_BOUND);
  volery_close(swarm);
}

int main(int count, char **arguments) {
  EXPECT(count == 2 && strchr(volery_version(), '.'));
  threads_change_nothing_and_start_only_when_asked_for();
  brakeza3d_json_opens_with_its_pending_members(arguments[1]);
  a_spawned_walker_is_sent_and_arrives();
  a_driven_bird_faces_its_way_until_it_is_released();
}
