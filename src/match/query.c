#include "match/query.h"

#include <string.h>

enum { MOST_GUESSES = 256 }; /* rows: enough to find a pose of the right pace */

/* Slower than this, in character heights a second, travel has no direction or pace to correct. */
static const double CREEPING = 0.15;

/* A trajectory that in a second goes less far, in character heights, and turns less, stands. */
static const double STILL_WAY = 0.03, STILL_TURN = 10 * GT_DEGREE;

void gt_query_playing(const gt_tables *tables, const gt_row_source *source, double time,
                      float *query) {
    double place = time / gt_source_step(source);
    int row = gt_imin((int)place, source->row_count - 2), columns = tables->column_count;
    const float *before = tables->values + (ptrdiff_t)(source->first_row + row) * columns;
    float share = (float)(place - row);
    for (int i = 0; i < columns; i++)
        query[i] = before[i] + (before[columns + i] - before[i]) * share;
}

static void respond_points(const gt_tables *t, const gt_feature *feature,
                           const gait_trajectory *trajectory, const gait_mover *mover,
                           double input_blend, float *query) {
    int width = gt_feature_width(feature->kind), count = feature->count / width;
    const double *times = t->times + feature->first_time;
    double horizon = 0;
    for (int k = 0; k < count; k++)
        horizon = gt_max(horizon, times[k]);
    for (int k = 0; k < count; k++) {
        double values[5];
        float wanted[GT_MAX_COLUMNS];
        int first = feature->first + k * width;
        gt_point_values(feature->kind, gait_trajectory_at(trajectory, mover, times[k]), values);
        gt_weigh_values(t, first, width, values, wanted);
        double kept = times[k] > 0 ? input_blend * (1 - times[k] / horizon) : 0;
        for (int i = first; i < first + width; i++)
            query[i] = (float)gt_lerp(wanted[i], query[i], kept);
    }
}

void gt_query_respond(const gt_tables *tables, const gait_trajectory *trajectory,
                      const gait_mover *mover, double input_blend, float *query) {
    for (const gt_feature *f = tables->features; f < tables->features + tables->feature_count;
         f++) {
        double values[3] = {0, 0, 0};
        if (!f->responds) continue;
        if (gt_is_trajectory(f->kind))
            respond_points(tables, f, trajectory, mover, input_blend, query);
        if (gt_is_momentum(f->kind)) {
            gait_delta now = gait_trajectory_at(trajectory, mover, 0);
            gait_delta next = gait_trajectory_at(trajectory, mover, GT_MOMENTUM_SECONDS);
            gt_vec way = gt_vec_sub(gt_delta_offset(next), gt_delta_offset(now));
            gt_momentum_values(f->kind, gt_delta_make(way, gt_wrap_angle(next.yaw - now.yaw)),
                               values);
        }
        if (gt_is_momentum(f->kind) || f->kind == GAIT_FEATURE_DISTANCE)
            gt_weigh_values(tables, f->first, f->count, values, query);
    }
}

void gt_query_straighten(const gt_tables *tables, const gait_trajectory *trajectory,
                         const gait_mover *mover, float *query) {
    for (const gt_feature *f = tables->features; f < tables->features + tables->feature_count;
         f++) {
        if (!f->responds || !gt_is_trajectory(f->kind)) continue;
        int width = gt_feature_width(f->kind);
        for (int k = 0; k < f->count / width; k++) {
            double values[5], ahead = tables->times[f->first_time + k];
            if (ahead <= 0) continue;
            gait_delta at = gait_trajectory_at(trajectory, mover, ahead);
            gt_vec straight =
                gt_front_to_model(trajectory->front, (gt_vec){0, at.y, gt_hypot(at.x, at.z)});
            gt_point_values(f->kind, gt_delta_make(straight, 0), values);
            gt_weigh_values(tables, f->first + k * width, width, values, query);
        }
    }
}

void gt_query_guess_pose(const gt_tables *tables, uint32_t traits, float *query) {
    const gt_feature *end = tables->features + tables->feature_count;
    const float *best = NULL;
    float least = INFINITY;
    for (int row = 0; row < tables->row_count; row += tables->row_count / MOST_GUESSES + 1) {
        if (!(tables->rows[row].flags & GT_ROW_SEARCHABLE) || tables->rows[row].traits != traits)
            continue;
        const float *values = tables->values + (ptrdiff_t)row * tables->column_count;
        float cost = 0;
        for (const gt_feature *f = tables->features; f < end; f++)
            if (f->responds)
                cost += gt_table_cost(
                    &(gt_table){values + f->first, tables->multipliers + row, f->count}, 0,
                    query + f->first);
        if (cost < least) least = cost, best = values;
    }
    for (const gt_feature *f = tables->features; best && f < end; f++)
        if (!f->responds)
            memcpy(query + f->first, best + f->first, (size_t)f->count * sizeof *query);
}

/* Whether some columns of one block are within a distance of each other, in the clips' units. */
static bool are_near(const gt_tables *t, const float *a, const float *b, int first, int count,
                     double tolerance) {
    double squared = 0, limit = tolerance * t->columns[first].scale;
    for (int i = first; i < first + count; i++)
        squared += ((double)a[i] - b[i]) * ((double)a[i] - b[i]);
    return squared <= limit * limit;
}

bool gt_query_is_met(const gait_database *database, const gait_matching_options *options,
                     const float *playing, const float *query) {
    const gt_tables *t = &database->tables;
    bool met = options->position_tolerance > 0 && t->time_count > 0;
    for (const gt_feature *f = t->features; met && f < t->features + t->feature_count; f++) {
        int width = gt_feature_width(f->kind);
        if (!f->responds) continue;
        if (!gt_is_trajectory(f->kind)) met = are_near(t, playing, query, f->first, f->count, 0);
        for (int k = 0; gt_is_trajectory(f->kind) && met && k < f->count / width; k++) {
            double ahead = t->times[f->first_time + k], reach = ahead * database->skeleton->height;
            int first = f->first + k * width;
            met = ahead <= 0 || (are_near(t, playing, query, first, width - 2,
                                          options->position_tolerance * reach) &&
                                 are_near(t, playing, query, first + width - 2, 2,
                                          options->facing_tolerance * ahead));
        }
    }
    return met;
}

static bool is_steered(const gt_tables *t) {
    bool steered = false;
    for (const gt_feature *f = t->features; f < t->features + t->feature_count; f++)
        steered |= f->responds && (gt_is_trajectory(f->kind) || gt_is_momentum(f->kind));
    return steered;
}

bool gt_query_is_still(const gait_database *database, const gait_trajectory *trajectory,
                       const gait_mover *mover) {
    gait_delta now = gait_trajectory_at(trajectory, mover, 0),
               later = gait_trajectory_at(trajectory, mover, 1);
    double height = database->skeleton->height;
    /* Being a little off the mark is not worth a step. */
    return is_steered(&database->tables) &&
           gt_hypot(later.x - now.x, later.z - now.z) < STILL_WAY * height &&
           gt_hypot(later.x, later.z) < CREEPING * height &&
           fabs(gt_wrap_angle(later.yaw)) < STILL_TURN;
}

bool gt_source_settles(const gait_database *database, const gt_row_source *source, double time) {
    const gt_row *row = &database->tables.rows[gt_row_at(source, gt_source_fold(source, time + 1))];
    return !source->loops && !(row->flags & GT_ROW_RESTLESS) &&
           row->speed < CREEPING * database->skeleton->height;
}

/* The mean of the parts' steps, which is near their blend's and needs no cutting into pieces. */
static gait_delta roughly(const gait_database *database, const gt_row_source *source, double from,
                          double to) {
    gt_row_source alone = *source;
    gait_delta mean = GT_DELTA_ZERO;
    double total = 0;
    alone.part_count = 1;
    for (const gt_part *part = source->parts; part < source->parts + source->part_count; part++) {
        alone.parts[0] = *part, alone.parts[0].weight = 1;
        total += part->weight;
        if (total > 0)
            mean = gt_delta_lerp(mean, gt_source_extrapolate(database, &alone, from, to),
                                 part->weight / total);
    }
    return mean;
}

double gt_pace_gap(const gait_database *database, const gt_row_source *source, double time,
                   const gait_trajectory *trajectory, const gait_mover *mover) {
    gait_delta wanted = gait_trajectory_at(trajectory, mover, 1),
               played = roughly(database, source, time, time + 1);
    double want = gt_hypot(wanted.x, wanted.z), have = gt_hypot(played.x, played.z),
           longer = gt_max(want, have);
    return is_steered(&database->tables) && longer > CREEPING * database->skeleton->height
               ? (want - have) / longer
               : 0;
}

gt_warp gt_find_warp(const gait_database *database, const gt_row_source *source, double time,
                     double rate, const gait_trajectory *trajectory, const gait_mover *mover) {
    gait_delta wanted = gait_trajectory_at(trajectory, mover, GT_WARP_AHEAD);
    gait_delta played = roughly(database, source, time, time + GT_WARP_AHEAD * rate);
    double want = gt_hypot(wanted.x, wanted.z), have = gt_hypot(played.x, played.z);
    if (gt_min(want, have) < CREEPING * database->skeleton->height * GT_WARP_AHEAD)
        return (gt_warp){0, 1};
    double aside = gt_atan2(wanted.x * played.z - wanted.z * played.x,
                            wanted.x * played.x + wanted.z * played.z);
    bool strafes = gt_vec_length(trajectory->strafe) > 0;
    return (gt_warp){strafes ? gt_wrap_angle(wanted.yaw - played.yaw) : aside, rate * want / have};
}
