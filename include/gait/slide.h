/* A slide meter shows how much the feet of a playing character slide. It applies the measure that
 * gait reports for clips (`slide` in gait_summary) to the poses that you draw:
 *
 *     gait_slide_meter *meter = calloc(1, gait_slide_meter_size(legs));
 *
 *     footing.actor = actor;                                       // each frame
 *     footing.dt = dt;
 *     gait_slide_meter_update(legs, meter, &footing, pose, &error);
 *     double slide = gait_slide_meter_read(meter);
 *
 * Nothing here allocates. */
#ifndef GAIT_SLIDE_H
#define GAIT_SLIDE_H

#include "lock.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The state of one meter: gait_slide_meter_size bytes that the host allocates, aligned for a
 * double. They start as zeros, and zeroing them again resets the meter. */
typedef struct gait_slide_meter gait_slide_meter;

/* The size of one character's meter, in bytes. */
GAIT_API size_t gait_slide_meter_size(const gait_legs *legs);

/* Gives the meter the character's next pose. It sees which feet touch the ground, so the footing's
 * `planted` is not read. After a teleport, pass a negative `dt` so that the jump does not count. */
GAIT_API gait_status gait_slide_meter_update(const gait_legs *legs, gait_slide_meter *meter,
                                             const gait_footing *footing, const gait_pose *pose,
                                             gait_error *error);

/* The speed along the ground of the stillest foot that touches it, in character heights per second,
 * averaged over about the last second. It is 0 until a foot has touched the ground. */
GAIT_API double gait_slide_meter_read(const gait_slide_meter *meter);

#ifdef __cplusplus
}
#endif

#endif
