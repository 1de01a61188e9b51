// Volery: flocks, swarms and crowds that move a game's own objects. Link with -lvolery_c.
//
// Every function that can fail returns a VoleryStatus, and volery_last_error() then says why. None unwinds.
//
// A pointer may be null, which is an error unless the function says otherwise. One that is not null must be
// valid: a Volery is open, text is UTF-8 and ends in a zero, and an array has as many items as is stated.
// No pointer is kept. Functions that take a const Volery may run at the same time; any other needs it alone.

#ifndef VOLERY_H
#define VOLERY_H

// Made by `scripts/test-c --write-header` from the Rust source. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// As a number of threads: one for each core.
#define VOLERY_ALL_CORES 4294967295

// The most threads of a simulation.
#define VOLERY_MAX_THREADS 1024

// The handle of an agent that has none. Any other number can be a handle: an entity, an index or an address.
#define VOLERY_UNBOUND 18446744073709551615ull

// The id of an object that is scenery.
#define VOLERY_NO_ID 4294967295

// How a call went. Unless it panicked, one that fails leaves the simulation as it was.
typedef enum {
  // It went well.
  VOLERY_OK = 0,
  // A pointer is null, text is not UTF-8, or a length or an option is impossible.
  VOLERY_BAD_ARGUMENT = 1,
  // The scene cannot be read, or is not valid.
  VOLERY_BAD_SCENE = 2,
  // The handle is bound to no agent.
  VOLERY_NOT_BOUND = 3,
  // The simulation cannot do that: a name is unknown, a number is out of range, or there is no way.
  VOLERY_REFUSED = 4,
  // The buffer is too short. The count says how long it must be.
  VOLERY_BUFFER_TOO_SHORT = 5,
  // There is a fault in Volery. The simulation can now only be closed.
  VOLERY_PANICKED = 6,
} VoleryStatus;

// What can happen to an agent. Those that the host spawns or removes neither enter nor leave.
typedef enum {
  // It came in, from a source or by a setting. It has no handle yet.
  VOLERY_ENTERED = 0,
  // A walker passed a waypoint.
  VOLERY_WAYPOINT = 1,
  // A walker reached its destination, or another agent came near the point of `arrive` or the end of its `path`.
  VOLERY_ARRIVED = 2,
  // It is gone, and its handle is free again.
  VOLERY_LEFT = 3,
} VoleryEventKind;

// A running scene.
typedef struct Volery Volery;

// How to open a scene. All zeros, like a null pointer, are the defaults.
typedef struct {
  // Settings to apply to the scene, in order, such as `seed=7`.
  const char *const *settings;
  // How many settings there are.
  size_t setting_count;
  // How many threads take the steps, which never changes a result. With 0 or 1, none is started.
  uint32_t threads;
} VoleryOptions;

// How the scene lies in the host's space. Points and velocities pass through it both ways; settings do not.
typedef struct {
  // The point of the scene that is the host's zero. With one nearby, map coordinates keep their digits.
  double origin[3];
  // The host's length for a length of 1 in the scene. 0 stands for 1, so that all zeros are the defaults.
  double scale;
  // Whether a 2D world lies on the ground, with (x, y) as (x, 0, -y) and the front of a model along +Z.
  // Otherwise agents turn about z, with their front along +X. A 3D world ignores it.
  bool on_ground;
} VoleryLayout;

// A point or a vector in the host's space.
typedef struct {
  float x;
  float y;
  float z;
} VoleryVec3;

// Something that happened to an agent.
typedef struct {
  // The handle that the agent had then, or `VOLERY_UNBOUND`.
  uint64_t handle;
  // How many steps the run had taken.
  uint64_t step;
  // The agent's id.
  uint32_t id;
  // Its group, as an index into `volery_groups`.
  uint32_t group;
  // What happened.
  VoleryEventKind kind;
} VoleryEvent;

// A group of agents.
typedef struct {
  // Its name.
  const char *name;
} VoleryGroup;

// A named thing of the scene.
typedef struct {
  // Its name.
  const char *name;
  // The id of the agent that it is, or `VOLERY_NO_ID`.
  uint32_t id;
} VoleryObject;

// A member that no object stands for. It joins its group when a setting adds an object with its name.
typedef struct {
  // The name of the group.
  const char *group;
  // The name that it waits for.
  const char *name;
} VoleryPending;

// A unit quaternion.
typedef struct {
  float x;
  float y;
  float z;
  float w;
} VoleryQuat;

// An agent as it is to be drawn now, in the host's space.
typedef struct {
  // Its handle, or `VOLERY_UNBOUND`.
  uint64_t handle;
  // Its id, which is never given out again.
  uint32_t id;
  // Its group, as an index into `volery_groups`.
  uint32_t group;
  // Where it is.
  VoleryVec3 position;
  // It turns a model whose front is +Z and whose top is +Y. For 2D worlds see `VoleryLayout`.
  VoleryQuat rotation;
  // What `volery_set_scale` gave it, or 1.
  float scale;
  // How fast it goes, in lengths per second: the pace for its walk or its wings.
  float speed;
  // The roll that is part of `rotation`, in radians. It is positive in a turn to its right.
  float bank;
} VoleryTransform;

// A transform as a 4 by 4 matrix.
typedef struct {
  // Column by column, as OpenGL and glTF have it.
  float m[16];
} VoleryMatrix;

// How a run stands.
typedef struct {
  // How many agents there are.
  size_t agents;
  // How many steps it has taken.
  uint64_t steps;
  // The simulated time since the start.
  double time;
  // How many steps it takes in a second.
  double steps_per_second;
  // How many events were dropped because over 65,536 had not been polled.
  uint64_t dropped_events;
  // 2 or 3.
  uint32_t dimensions;
  // Whether it is a crowd with nothing left to happen.
  bool is_finished;
} VoleryInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as `0.1.0`.
const char *volery_version(void);

// Opens a built-in scene by its name, or else a file of TOML or of Brakeza3D's JSON.
// `options` may be null. On failure `*volery` is null.
VoleryStatus volery_open(const char *scene, const VoleryOptions *options, Volery **volery);

// Like `volery_open`, for `length` bytes of a scene's text, which need not end in a zero.
VoleryStatus volery_open_text(const char *text, size_t length, const VoleryOptions *options, Volery **volery);

// Frees a simulation, and waits for its threads to end. Null is ignored.
void volery_close(Volery *volery);

// Why the last call that failed on this thread did so. The text lasts until the next one fails.
const char *volery_last_error(void);

// Lets `elapsed` seconds go by, in fixed steps that are the same at any frame rate, and tells how many
// `steps` that took, unless that is null. Agents are then shown between the last two steps.
//
// If one of the scene's own edits fails, that is refused once, after all the steps were taken.
VoleryStatus volery_advance(Volery *volery, double elapsed, uint32_t *steps);

// Takes exactly one step and shows its end, for a host that has a fixed tick of its own.
VoleryStatus volery_step(Volery *volery);

// Plays the same run faster or slower. With 0 the rate is the scene's: 60 for flocks, and 1/dt for walkers.
VoleryStatus volery_set_steps_per_second(Volery *volery, double rate);

// Sets the most seconds that one `volery_advance` makes up for, which at first is a quarter.
VoleryStatus volery_set_longest_frame(Volery *volery, double seconds);

// Changes how the scene lies in the host's space. It may be done at any time, as for a floating origin.
VoleryStatus volery_set_layout(Volery *volery, VoleryLayout layout);

// Sets how many seconds a flock's facing trails its velocity (0.12 at first), and the bank in radians that its
// sharpest turns approach (60 degrees at first). Zero or less turns either off. It does not affect the run.
VoleryStatus volery_set_poise(Volery *volery,
                              float lag,
                              float bank);

// Changes any key of the scene, with a setting such as `groups.boids.max_speed=2`.
VoleryStatus volery_set(Volery *volery, const char *setting);

// Like `volery_set`, for several settings that take effect together or not at all.
VoleryStatus volery_set_all(Volery *volery, const char *const *settings, size_t count);

// Moves the middle of a swarm's box. It is cheap enough for every frame.
VoleryStatus volery_move_volume(Volery *volery, const char *group, VoleryVec3 center);

// Moves the point of a group's `arrive`, or else of its `seek` or `home`. It is cheap enough for every frame.
VoleryStatus volery_move_target(Volery *volery, const char *group, VoleryVec3 point);

// Scatters the flocks within `radius` of a point.
VoleryStatus volery_startle(Volery *volery, VoleryVec3 point, float radius);

// Gives the agent with an id a handle, in place of any that it had. Ids come from transforms and events.
VoleryStatus volery_bind(Volery *volery, uint64_t handle, uint32_t id);

// Like `volery_bind`, for the member with a name among the scene's objects.
VoleryStatus volery_bind_object(Volery *volery, uint64_t handle, const char *name);

// Takes a handle off its agent, which carries on.
VoleryStatus volery_unbind(Volery *volery, uint64_t handle);

// Adds an agent with a handle to a group. `velocity` is a length per second. A walker starts at rest, at the
// nearest free spot.
VoleryStatus volery_spawn(Volery *volery,
                          uint64_t handle,
                          const char *group,
                          VoleryVec3 position,
                          VoleryVec3 velocity);

// Removes an agent, and frees its handle.
VoleryStatus volery_remove(Volery *volery, uint64_t handle);

// Takes an agent out of its model's hands: each step ends with it at `position`, until it is driven elsewhere
// or released. It faces along `velocity`, a length per second, and others see it go that way.
VoleryStatus volery_drive(Volery *volery, uint64_t handle, VoleryVec3 position, VoleryVec3 velocity);

// Gives an agent back to its model, if it was driven.
VoleryStatus volery_release(Volery *volery, uint64_t handle);

// Gives a walker a goal of its own.
VoleryStatus volery_send(Volery *volery, uint64_t handle, VoleryVec3 goal);

// Sets the scale of an agent's transform and matrix, which is 1 at first. It does not affect the run.
VoleryStatus volery_set_scale(Volery *volery, uint64_t handle, float scale);

// Takes up to `capacity` of the events that are waiting, the oldest first, and sets `count` to how many.
// Ask until that is less than `capacity`.
VoleryStatus volery_poll(Volery *volery, VoleryEvent *events, size_t capacity, size_t *count);

// Lists the groups. The list lasts until this is called again, or the simulation is closed.
VoleryStatus volery_groups(Volery *volery, const VoleryGroup **groups, size_t *count);

// Lists the scene's objects. The list lasts until this is called again, or the simulation is closed.
VoleryStatus volery_objects(Volery *volery, const VoleryObject **objects, size_t *count);

// Lists the members that are missing, while the rest run. The list lasts until this is called again, or the
// simulation is closed.
VoleryStatus volery_pending(Volery *volery, const VoleryPending **pending, size_t *count);

// Writes the transforms of a group, or of all if `group` is null, in the order of their ids. `count` is set to
// how many there are, also if `capacity` is too small. It allocates nothing.
VoleryStatus volery_read_transforms(const Volery *volery,
                                    const char *group,
                                    VoleryTransform *transforms,
                                    size_t capacity,
                                    size_t *count);

// Like `volery_read_transforms`, as matrices for instanced drawing.
VoleryStatus volery_read_matrices(const Volery *volery,
                                  const char *group,
                                  VoleryMatrix *matrices,
                                  size_t capacity,
                                  size_t *count);

// Writes the transform of the agent with a handle.
VoleryStatus volery_transform(const Volery *volery, uint64_t handle, VoleryTransform *transform);

// Tells how the run stands.
VoleryStatus volery_info(const Volery *volery, VoleryInfo *info);

// Tells the fingerprint of every agent's state, which `volery run` prints in hexadecimal. Equal runs have equal
// hashes. An agent that was removed counts until the next step.
VoleryStatus volery_hash(const Volery *volery,
                         uint64_t *hash);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* VOLERY_H */
