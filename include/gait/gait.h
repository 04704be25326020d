/* All of gait. base.h has the rules that every function follows. */
#ifndef GAIT_GAIT_H
#define GAIT_GAIT_H

#include "bake.h"
#include "base.h"
#include "character.h"
#include "clip.h"
#include "crowd.h"
#include "database.h"
#include "extract.h"
#include "graph.h"
#include "io.h"
#include "leg_nodes.h"
#include "legs.h"
#include "lock.h"
#include "lock_animation.h"
#include "match.h"
#include "math.h"
#include "mirror.h"
#include "mix.h"
#include "motion.h"
#include "move.h"
#include "pack.h"
#include "player.h"
#include "pose.h"
#include "scene.h"
#include "skeleton.h"
#include "space.h"
#include "trajectory.h"

#endif
