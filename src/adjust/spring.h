/* A critically damped spring, for offsets that should die away without a kink. */
#ifndef GT_ADJUST_SPRING_H
#define GT_ADJUST_SPRING_H

/* Approximates exp(-x), and falls to 0 for large x. */
static inline float gt_decay(float x) {
    return 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6))));
}

/* Advances `value` towards `target`. `rate` is the spring's angular frequency: it covers 95% of a
 * step in 4.7 / rate seconds. */
static inline float gt_spring_towards(float value, float *velocity, float target, float rate,
                                      float dt) {
    float kept = gt_decay(rate * dt);
    float pull = (*velocity + rate * (value - target)) * dt;
    *velocity = (*velocity - rate * pull) * kept;
    return target + (value - target + pull) * kept;
}

#endif
