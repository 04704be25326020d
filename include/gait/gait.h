/* All of gait's API, in the order in which to learn it. Most programs need only the first tier.
 * base.h has the rules that every function follows.
 *
 * Tiers 1 to 3 are the runtime, and none of their headers includes an offline one. */
#ifndef GAIT_GAIT_H
#define GAIT_GAIT_H

/* 1. Start: load a pack, make a character, steer it, tick it and pose it. The command makes a pack:
 * `gait pack hero.glb -o hero.gait`. A NULL below means the default allocator, weights or physics,
 * and `matrices` has one gait_matrix for each joint of the skeleton.
 *
 *     gait_pack_load(bytes, size, NULL, &pack, &error);
 *     gait_controller_create(pack, NULL, NULL, &controller, &error);
 *     gait_character_create(gait_controller_graph(controller), NULL, &hero, &error);
 *     gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error);
 *
 *     gait_character_steer(hero, velocity, NULL, &error);          // each frame
 *     gait_character_tick(hero, dt, NULL, &error);
 *     gait_character_pose(hero, pose, &error);
 *     actor = gait_mover_matrix(gait_character_mover(hero));
 *     gait_pose_matrices(pose, &actor, matrices, sizeof *matrices, &error);
 *
 * Free each with its destroy function, in the opposite order. */
#include "base.h"       /* errors and allocators */
#include "character.h"  /* ticks, events and snapshots */
#include "clip.h"       /* what a compiled clip holds */
#include "controller.h" /* a character that obeys a stick */
#include "math.h"       /* vectors, transforms and root motion deltas */
#include "mover.h"      /* the actor, and root motion against physics */
#include "pack.h"       /* loading .gait files */
#include "pose.h"       /* joint transforms and matrices */
#include "skeleton.h"   /* joints and skins */

/* 2. Graphs: describe what characters can play, and how it blends. Begin with graph.h. */
#include "crowd.h"      /* many characters at once, on any threads */
#include "database.h"   /* the poses that motion matching searches */
#include "distance.h"   /* the distance matching node */
#include "graph.h"      /* players, blends, switches, one-shots and sync groups */
#include "leg_nodes.h"  /* foot lock and leg warp nodes */
#include "machine.h"    /* named parameters and state machines */
#include "match.h"      /* motion matching and picker nodes */
#include "reach.h"      /* arm IK and look-at */
#include "trajectory.h" /* steering a matching node */
#include "warp.h"       /* motion warps and leashes */

/* 3. Parts: single pieces, for hosts that bring their own poses or state machine. */
#include "curve.h"    /* distance curves */
#include "legs.h"     /* leg IK and warping */
#include "lock.h"     /* foot locking */
#include "mirror.h"   /* clips with left and right swapped */
#include "mix.h"      /* blending without a graph */
#include "motion.h"   /* the root motion curve alone */
#include "movement.h" /* a movement model and its predictions */
#include "player.h"   /* playing one motion */
#include "rig.h"      /* which joints are the hips, legs and feet */
#include "slide.h"    /* measuring the foot slide of a playing character */
#include "space.h"    /* other axes, handedness and units */
#include "tracker.h"  /* detecting starts, stops, plants and turns */

/* Offline tools: from animation files to packs, and back to files. */
#include "bake.h"       /* writing travel, root bones and loops into a scene */
#include "compile.h"    /* compiling a scene into a pack */
#include "convert.h"    /* whole conversions, as the command does them (libgait-io) */
#include "extract.h"    /* finding and extracting root motion */
#include "graph_file.h" /* reading graph files at run time (libgait-io) */
#include "io.h"         /* reading and writing files (libgait-io) */
#include "record.h"     /* recording poses as an animation */
#include "retarget.h"   /* playing clips on another character */
#include "scene.h"      /* nodes, skins and keyframe tracks */

#endif
