/* Where the feet are. They come first, and the body is fitted to them, so they never slide. */
#ifndef DEMO_FEET_H
#define DEMO_FEET_H

#include "clips.h"

typedef struct hero_foot {
    vec ankle;
    double yaw, pitch;
    double toe_bend; /* upwards */
    double airborne; /* 0 on the ground, rising to 1 in mid-swing */
    double load;     /* 0 in the air, rising to 1 in mid-stance */
} hero_foot;

hero_foot hero_foot_at(const hero_script *script, hero_side side, double time);

#endif
