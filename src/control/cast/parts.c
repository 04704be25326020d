/* Measures a range of a clip as a part of the cast, for cycles and other roles alike. */
#include "control/cast/cast.h"

gait_part gt_cast_part(const gt_casting *casting, const gt_survey *survey, gait_role role,
                       gt_frame_range range) {
    gt_travel travel = gt_survey_travel(survey, casting->front, range);
    bool stands = role == GAIT_ROLE_IDLE || role == GAIT_ROLE_TURN ||
                  (role == GAIT_ROLE_JUMP && travel.speed < GT_STANDING_SPEED);
    double speed = role == GAIT_ROLE_CYCLE || role == GAIT_ROLE_JUMP ? travel.speed : travel.most;
    bool straight = fabs(travel.yaw) < GT_MOST_STRAIGHT_YAW;
    return (gait_part){.size = sizeof(gait_part),
                       .clip = survey->clip,
                       .from = gt_survey_time(survey, range.first),
                       .to = range.last == survey->count - 1 ? survey->clip->to
                                                             : gt_survey_time(survey, range.last),
                       .speed = stands ? 0 : speed * survey->clip->skeleton->height,
                       .direction = stands || !straight ? 0 : travel.direction,
                       .yaw = travel.yaw,
                       .role = role,
                       .overruled = survey->wanted == role};
}

double gt_cast_oddness(const gt_casting *casting, const gt_posture *posture) {
    double nearest = INFINITY;
    for (int i = 0; i < casting->cycle_count; i++)
        nearest = gt_min(nearest, gt_posture_distance(posture, &casting->postures[i]));
    return nearest;
}
