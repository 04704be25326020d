/* Test helpers that edit, load and save the glTF fixtures of tests/io/data, in the scratch
 * folder. */
#ifndef TESTS_GLTF_H
#define TESTS_GLTF_H

#include "scene/scene.h"
#include "support/command.h"
#include "support/json_tree.h"

#include <gait/io.h>

#define FIXTURE(name) SOURCE_DIR "/tests/io/data/" name
#define WALKER FIXTURE("walker.gltf")

enum { ARMATURE, HIPS, LEFT_FOOT, RIGHT_FOOT, BODY, WALKER_NODES };
enum { WALK, KINDS };

/* The scene that was last loaded. */
extern gait_scene *loaded;

gait_status load_with(const char *path, const gait_load_options *options);

gait_status load(const char *path);

/* Writes a copy of a glTF as in.gltf, and gives that name. The edits are pairs of a JSON pointer
 * and the JSON to put there; "" removes an object's member. */
#define EDITED(path, ...) edit_gltf(path, (const char *[]){__VA_ARGS__, NULL})
const char *edit_gltf(const char *path, const char **edits);

/* Writes a copy of a text file, with the first occurrence of a text replaced, and gives `copy`. */
const char *replace_text(const char *path, const char *old, const char *fresh, const char *copy);

void put_bytes(const char *path, const void *bytes, size_t size);

/* Saves the loaded scene as a .gltf, loads it again, and returns its JSON. */
gt_tree_node *round_trip(const char *path, const gait_save_options *options);

/* A scene's notices, one a line. */
const char *notices_of(const gait_scene *scene);
#define notices() notices_of(loaded)

/* A node's world position at a time. With GAIT_NONE for the animation, it uses the rest pose. */
gait_dvec3 position_in(const gait_scene *scene, int animation, int node, double time);
#define position_at(animation, node, time) position_in(loaded, animation, node, time)

#define assert_vec(vector, x_, y_, z_)                                                             \
    check_vec((gait_dvec3){(vector).x, (vector).y, (vector).z}, (gait_dvec3){x_, y_, z_},          \
              __FILE__, __LINE__)
void check_vec(gait_dvec3 value, gait_dvec3 expected, const char *file, int line);

#endif
