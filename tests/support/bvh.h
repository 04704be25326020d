/* Test helpers: the text of a small BVH figure, and functions that load and inspect it. */
#ifndef TESTS_BVH_H
#define TESTS_BVH_H

#include "support/command.h"

#define BVH_SIX "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
#define BVH_THREE "CHANNELS 3 Zrotation Xrotation Yrotation\n"

/* 27 lines: a figure 18 tall that stands on Y = 0 with its hips at 10, and holds an arm 8 long out
 * along X. A row has the hips' position and angles, then the angles of the arm and of the leg. */
#define BVH_FIGURE                                                                                 \
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 10 0\n" BVH_SIX "JOINT Arm\n{\nOFFSET 0 8 0\n" BVH_THREE    \
    "End Site\n{\nOFFSET 8 0 0\n}\n}\n\nJOINT Leg\n{\nOFFSET 0 0 0\n" BVH_THREE                    \
    "End Site\n{\nOFFSET 0 -10 0\n}\n}\n}\n\nMOTION\n"
enum { BVH_HIPS, BVH_ARM, BVH_HAND, BVH_LEG, BVH_FOOT, BVH_NODES };

/* The scene that was last loaded. */
extern gait_scene *bvh_scene;

/* Loads bytes as the file take.bvh, in the scratch folder. `options` may be NULL. */
gait_status bvh_load_bytes(const void *bytes, size_t size, const gait_load_options *options);

gait_status bvh_load(const char *text, const gait_load_options *options);

/* The number of keys in the root joint's first track. */
int bvh_frame_count(void);

/* The scene's notices, one a line. */
const char *bvh_notices(void);

/* A node's world position in a scene's first animation, or in the rest pose for a negative time. */
gait_dvec3 bvh_position(const gait_scene *scene, int node, double time);

#define assert_position(node, time, x_, y_, z_)                                                    \
    do {                                                                                           \
        gait_dvec3 position_ = bvh_position(bvh_scene, node, time);                                \
        assert_near(position_.x, x_, 1e-4);                                                        \
        assert_near(position_.y, y_, 1e-4);                                                        \
        assert_near(position_.z, z_, 1e-4);                                                        \
    } while (0)

#endif
