/* The state of the job drive, and the checks (checks.c) around its recording (drive.c). */
#ifndef GT_CONVERT_DRIVE_DRIVE_H
#define GT_CONVERT_DRIVE_DRIVE_H

#include "control/follower.h"
#include "convert/document.h"

typedef struct gt_drive {
    gait_job *job;
    gt_document *document;
    gait_controller *controller;
    gait_character *character;
    gt_follower follower; /* For a route. */
    int row;              /* For a stick: the row that is being held. */
    double dt;            /* Seconds in a frame. */
    int frames;
} gt_drive;

/* Converts a route to the clips' units, and fails if it is plainly in others or has other axes. */
bool gt_route_fit(gait_job *job, const char *path, gt_timed_route *route, const gt_drive *drive);

/* Fails if the character lost its route. */
bool gt_route_check_followed(gait_job *job, const gt_follower *follower, const gt_drive *drive,
                             int frames, const char *path);

/* Gives notice of where the character strayed, or faced elsewhere. */
void gt_route_report(gait_job *job, const gt_follower *follower, const gt_drive *drive);

/* Converts the job's stick to the clips' units, and fails if it is plainly in others. */
bool gt_stick_check(gait_job *job, const gt_drive *drive);

#endif
