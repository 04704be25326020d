/* The host's side of capsule.c: a course and a character controller on ODE, with Z up. Along X come
 * a ramp, stairs, a ledge and a wall. The capsule floats a step above the feet, and a ray from
 * there finds the ground. */
#ifndef EXAMPLES_CAPSULE_COURSE_H
#define EXAMPLES_CAPSULE_COURSE_H

#include <gait/gait.h>

#include <math.h>
#include <ode/ode.h>

static const double RADIUS = 0.3;
static const double HEIGHT = 1.8;
static const double STEP = 0.25;
static const double GRAVITY = 9.8; /* metres, seconds */
static const double RAMP = 0.6;
static const double STAIR = 0.15;
static const double WALL_AT = 12;
static const double WIDTH = 20;

typedef struct controller {
    dSpaceID course;
    dGeomID capsule, ray;
    double falling; /* its speed downwards */
    bool fell, bumped;
} controller;

static void add_block(dSpaceID course, double from, double to, double height) {
    dGeomSetPosition(dCreateBox(course, to - from, WIDTH, height), (from + to) / 2, 0, height / 2);
}

static controller controller_make(void) {
    dSpaceID course = dSimpleSpaceCreate(NULL);
    dCreatePlane(course, 0, 0, 1, 0);
    dGeomID ramp = dCreateBox(course, hypot(3, RAMP), WIDTH, 0.02);
    dMatrix3 slope;
    dRFromAxisAndAngle(slope, 0, 1, 0, -atan2(RAMP, 3));
    dGeomSetRotation(ramp, slope);
    dGeomSetPosition(ramp, 3.5, 0, RAMP / 2 - 0.01);
    for (int i = 0; i <= 3; i++)
        add_block(course, 5 + 0.6 * i, 8.5, RAMP + STAIR * i);
    add_block(course, WALL_AT, WALL_AT + 1, 3);
    return (controller){.course = course,
                        .capsule = dCreateCapsule(NULL, RADIUS, HEIGHT - STEP - 2 * RADIUS),
                        .ray = dCreateRay(NULL, 10)};
}

static void controller_free(controller *self) {
    dGeomDestroy(self->ray);
    dGeomDestroy(self->capsule);
    dSpaceDestroy(self->course);
}

/* Pushes the capsule out of whatever it is in, so that it slides along. */
static void slide(controller *self, gait_dvec3 *at, gait_dvec3 going) {
    for (int i = 0; i < dSpaceGetNumGeoms(self->course); i++) {
        dContactGeom hit;
        dGeomSetPosition(self->capsule, at->x, at->y, at->z + (HEIGHT + STEP) / 2);
        if (!dCollide(self->capsule, dSpaceGetGeom(self->course, i), 1, &hit, sizeof hit)) continue;
        at->x += hit.normal[0] * hit.depth;
        at->y += hit.normal[1] * hit.depth;
        if (hit.normal[0] * going.x + hit.normal[1] * going.y < 0) self->bumped = true;
    }
}

static double ground_below(controller *self, gait_dvec3 at) {
    double ground = -INFINITY;
    dGeomRaySet(self->ray, at.x, at.y, at.z + STEP, 0, 0, -1);
    for (int i = 0; i < dSpaceGetNumGeoms(self->course); i++) {
        dContactGeom hit;
        if (dCollide(self->ray, dSpaceGetGeom(self->course, i), 1, &hit, sizeof hit))
            ground = fmax(ground, hit.pos[2]);
    }
    return ground;
}

/* All that gait asks of physics: given where the actor wants to go, how far did it get? */
static gait_dvec3 controller_move(void *context, const gait_move_request *request) {
    controller *self = context;
    gait_dvec3 from = request->place.position;
    gait_dvec3 by = request->offset;
    gait_dvec3 to = {from.x + by.x, from.y + by.y, from.z + by.z};
    slide(self, &to, by);
    double ground = ground_below(self, to);
    if (self->falling > 0 || ground < to.z - STEP) {
        self->falling += GRAVITY * request->dt;
        self->fell = true;
    }
    to.z = self->falling > 0 ? fmax(ground, to.z - self->falling * request->dt) : ground;
    if (to.z == ground) self->falling = 0;
    return (gait_dvec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

#endif
