/* All of gait. base.h has the rules that every function follows. */
#ifndef GAIT_GAIT_H
#define GAIT_GAIT_H

#include "bake.h"
#include "base.h"
#include "extract.h"
#include "io.h"
#include "math.h"
#include "motion.h"
#include "scene.h"

#endif
