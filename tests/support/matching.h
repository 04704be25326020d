/* Test helpers that build a matching database. Each function asserts that it succeeds. There is one
 * database at a time. It and the test rig (rig.h) are freed by the next base_begin, or at exit. */
#ifndef TESTS_MATCHING_H
#define TESTS_MATCHING_H

#include "support/rig.h"

extern gait_database *base;

/* Options for the next database, clip, feature and node. Each is reset after it is used. A test
 * that sets `next_base` must call base_reset first. */
extern gait_database_options next_base;
extern gait_database_clip_options next_use;
extern gait_feature next_feature;
extern gait_matching_options next_matching;

void base_reset(void);

/* Starts a database for the skeleton of a clip. */
void base_begin(const gait_clip *like);

void base_add(const gait_clip *clip);
void base_feature(gait_feature_kind kind, int joint);
void base_tag(const gait_clip *clip, gait_tag_kind kind, const char *name, double from, double to);
gait_database_report base_finish(void);

/* Begins with the demo character's clips from `first` to `last`. */
void base_of_hero(hero_clip first, hero_clip last);

/* The first pose of a clip that is nearest to a time. */
int base_pose(const gait_clip *clip, double time, bool mirrored);

/* The values of a feature. They last until the next call. */
const double *base_values(int pose, int feature);

/* Makes the rig a graph of one matching node, which is node 0. */
void rig_matching(void);

void rig_stick(int node, double x, double z);

gait_match rig_match(int node);

/* The name of the clip that a node is playing. */
const char *rig_playing(int node);

/* The stick figure's clips of paths.h. The arc loops, and the stop has a marker "stop". */
typedef enum stick_clip { STICK_IDLE, STICK_WALK, STICK_ARC, STICK_STOP } stick_clip;
const gait_clip *stick_clip_of(stick_clip clip);

#endif
