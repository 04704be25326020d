/* The little geometry that the character needs. The demo sees only gait's public headers. */
#ifndef DEMO_SPACE_H
#define DEMO_SPACE_H

#include <gait/math.h>

#include <math.h>

#define HALF_TURN 3.14159265358979323846
#define DEGREE (HALF_TURN / 180)
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef gait_dvec3 vec;

typedef struct quat {
    vec axis;
    double w;
} quat;

static inline double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

/* Eases from 0 to 1 as `x` goes from `from` to `to`. */
static inline double ease(double x, double from, double to) {
    double u = clamp((x - from) / (to - from), 0, 1);
    return u * u * (3 - 2 * u);
}

/* From `a`, which it leaves with a slope, to `b`, where it comes to rest; `u` goes from 0 to 1. */
static inline double glide(double a, double slope, double b, double u) {
    return a + (b - a) * ease(u, 0, 1) + slope * u * (1 - u) * (1 - u);
}

static inline vec add(vec a, vec b) {
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec sub(vec a, vec b) {
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec scaled(vec v, double factor) {
    return (vec){v.x * factor, v.y * factor, v.z * factor};
}

static inline double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline vec unit(vec v) {
    return scaled(v, 1 / sqrt(dot(v, v)));
}

static inline gait_vec3 floats(vec v) {
    return (gait_vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline quat about(vec axis, double angle) {
    return (quat){scaled(axis, sin(angle / 2)), cos(angle / 2)};
}

/* Tips the top forward, and the toes down. */
static inline quat pitched(double angle) {
    return about((vec){1, 0, 0}, angle);
}

/* Turns to the left. */
static inline quat yawed(double angle) {
    return about((vec){0, 1, 0}, angle);
}

/* Raises the left side. */
static inline quat rolled(double angle) {
    return about((vec){0, 0, 1}, angle);
}

/* Rotates by `b`, then by `a`. */
static inline quat mul(quat a, quat b) {
    return (quat){add(add(scaled(b.axis, a.w), scaled(a.axis, b.w)), cross(a.axis, b.axis)),
                  a.w * b.w - dot(a.axis, b.axis)};
}

static inline quat inverse(quat q) {
    return (quat){scaled(q.axis, -1), q.w};
}

static inline quat turned(double yaw, double pitch, double roll) {
    return mul(yawed(yaw), mul(pitched(pitch), rolled(roll)));
}

static inline vec rotate(quat q, vec v) {
    vec twice = scaled(cross(q.axis, v), 2);
    return add(add(v, scaled(twice, q.w)), cross(q.axis, twice));
}

/* The least rotation that takes one direction of length 1 to another, which is not its opposite. */
static inline quat between(vec from, vec to) {
    vec half = unit(add(from, to));
    return (quat){cross(from, half), dot(from, half)};
}

/* Converts a world point to the frame of a transform on the ground. */
static inline vec seen_from(gait_delta place, vec point) {
    return rotate(yawed(-place.yaw), sub(point, (vec){place.x, 0, place.z}));
}

static inline vec placed_at(gait_delta place, vec point) {
    return add(rotate(yawed(place.yaw), point), (vec){place.x, 0, place.z});
}

#endif
