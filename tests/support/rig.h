/* Building graphs in few words. Each function asserts that it succeeds. There is one rig at a time:
 * rig_begin frees the last, and so does the end of the program. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "hero.h"
#include "support/paths.h"

extern gait_graph *rig_graph;
extern gait_character *rig; /* from rig_finish on */

/* The options of the next player and of the next attachment. Each use resets them. */
extern gait_play_options next_play;
extern gait_attach_options next_attach;

enum { RIG_PLAIN = 0, RIG_KEEP_SPEED = 1, RIG_INERTIALIZE = 2 };
void rig_begin(int flags);

/* Each adds a node under `parent` (GAIT_NONE: at the top), and returns its number. */
int rig_clip(int parent, const gait_clip *clip);
int rig_path(int parent, test_path path, double seconds);
int rig_line(int parent, double x, double z, double seconds); /* travels that far, steadily */
int rig_blend(int parent, bool normalise);
int rig_space(int parent, int dimensions, double max_rate);
int rig_switch(int parent);
int rig_one_shot(int parent);

/* A clip of the demo character, compiled when it is first asked for. */
const gait_clip *rig_hero(hero_clip clip);

int rig_sync(gait_sync by);

/* Finishes the graph under the top node, and makes the character. */
void rig_finish(void);

/* Ticks once, and returns the root motion. */
gait_delta rig_tick(double dt);

/* Ticks for `seconds` in that many equal steps, and returns all their root motion. */
gait_delta rig_run(double seconds, int ticks);

/* Poses a character of the demo's clips. The pose lasts until the next call. */
const gait_pose *rig_pose(void);

/* Where a joint of the demo character is in a pose's model space. */
gait_dvec3 hero_joint(const gait_pose *of, int joint);

/* The farthest that a joint of the demo character is from one pose to another. */
double hero_apart(const gait_pose *a, const gait_pose *b);

/* The last tick's events that are not yet polled, as words: a marker's name, or "end", "loop",
 * "plant", "lift" or "mode". A marker's begin and end are its name after "+" and "-". */
const char *rig_events(void);

#endif
