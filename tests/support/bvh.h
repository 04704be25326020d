/* BVH text for tests, and the scenes that it makes. */
#ifndef TESTS_BVH_H
#define TESTS_BVH_H

#include "support/command.h"

#define BVH_SIX "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
#define BVH_THREE "CHANNELS 3 Zrotation Xrotation Yrotation\n"

/* 27 lines: a figure 18 tall that stands on Y = 0 with its hips at 10, and holds an arm 8 long out
 * along X. A row has the hips' place and angles, then the angles of the arm and of the leg. */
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

/* The keys of the top joint's first track. */
int bvh_frame_count(void);

/* The scene's notices, one a line. */
const char *bvh_notices(void);

/* Where a node is in a scene's first animation; in the rest pose if the time is below zero. */
gait_dvec3 bvh_place(const gait_scene *scene, int node, double time);

#define assert_place(node, time, x_, y_, z_)                                                       \
    do {                                                                                           \
        gait_dvec3 place_ = bvh_place(bvh_scene, node, time);                                      \
        assert_near(place_.x, x_, 1e-4);                                                           \
        assert_near(place_.y, y_, 1e-4);                                                           \
        assert_near(place_.z, z_, 1e-4);                                                           \
    } while (0)

#endif
