/* Builds search queries, and compares the playing source with the wanted trajectory. See
 * query.h. */
#include "match/query.h"

#include <string.h>

/* Trying this many rows is enough to find a pose at the right speed. */
enum { MAX_GUESSED_ROWS = 256 };

/* They lie far apart, so the start of each is prefetched this many guesses ahead. */
enum { PREFETCHED_GUESSES = 12 };

/* Below this speed, in character heights per second, travel has no direction or speed worth
 * correcting. */
static const double MIN_STEERED_SPEED = 0.15;

/* A trajectory counts as standing if, in one second, it moves less than this many character heights
 * and yaws less than this angle. */
static const double STILL_QUERY_DISTANCE = 0.03;
static const double STILL_QUERY_YAW = 10 * GT_DEGREE;

void gt_query_playing(const gt_tables *tables, const gt_row_source *source, double time,
                      float *query) {
    double position = time / gt_source_step(source);
    int row = gt_imin((int)position, source->row_count - 2);
    int columns = tables->column_count;
    const float *before = tables->values + (ptrdiff_t)(source->first_row + row) * columns;
    float fraction = (float)(position - row);
    for (int i = 0; i < columns; i++)
        query[i] = before[i] + (before[columns + i] - before[i]) * fraction;
}

/* Writes the wanted points of one trajectory feature to the query. */
static void set_wanted_points(const gt_tables *tables, const gt_feature *feature,
                              const gt_forecast *forecast, double input_blend, float *query) {
    int width = gt_feature_width(feature->kind);
    int count = feature->count / width;
    const double *times = tables->times + feature->first_time;
    double horizon = 0;
    for (int k = 0; k < count; k++)
        horizon = gt_max(horizon, times[k]);
    for (int k = 0; k < count; k++) {
        double values[5];
        float wanted[GT_MAX_COLUMNS];
        int first = feature->first + k * width;
        gt_point_values(feature->kind, gt_forecast_at(forecast, times[k]), values);
        gt_normalise_values(tables, first, width, values, wanted);
        double kept = times[k] > 0 ? input_blend * (1 - times[k] / horizon) : 0;
        for (int i = first; i < first + width; i++)
            query[i] = (float)gt_lerp(wanted[i], query[i], kept);
    }
}

void gt_query_respond(const gt_tables *tables, const gt_forecast *forecast, double input_blend,
                      float *query) {
    for (const gt_feature *feature = tables->features;
         feature < tables->features + tables->feature_count; feature++) {
        double values[3] = {0, 0, 0};
        if (!feature->responds) continue;
        if (gt_is_trajectory(feature->kind))
            set_wanted_points(tables, feature, forecast, input_blend, query);
        if (gt_is_momentum(feature->kind)) {
            gait_delta now = gt_forecast_at(forecast, 0);
            gait_delta next = gt_forecast_at(forecast, GT_MOMENTUM_SECONDS);
            gt_vec offset = gt_vec_sub(gt_delta_offset(next), gt_delta_offset(now));
            gt_momentum_values(feature->kind,
                               gt_delta_make(offset, gt_wrap_angle(next.yaw - now.yaw)), values);
        }
        if (gt_is_momentum(feature->kind) || feature->kind == GAIT_FEATURE_DISTANCE)
            gt_normalise_values(tables, feature->first, feature->count, values, query);
    }
}

void gt_query_set_future(const gt_tables *tables, gt_future_point *point_at, const void *context,
                         float *query) {
    for (const gt_feature *feature = tables->features;
         feature < tables->features + tables->feature_count; feature++) {
        if (!feature->responds || !gt_is_trajectory(feature->kind)) continue;
        int width = gt_feature_width(feature->kind);
        for (int k = 0; k < feature->count / width; k++) {
            double values[5];
            double ahead = tables->times[feature->first_time + k];
            if (ahead <= 0) continue;
            gt_point_values(feature->kind, point_at(context, ahead), values);
            gt_normalise_values(tables, feature->first + k * width, width, values, query);
        }
    }
}

static gait_delta straightened_point(const void *context, double seconds) {
    const gt_forecast *forecast = context;
    gt_vec at = gt_forecast_offset(forecast, seconds);
    gt_vec ahead = {0, at.y, gt_hypot(at.x, at.z)};
    return gt_delta_make(gt_front_to_model(forecast->trajectory->front, ahead), 0);
}

void gt_query_straighten(const gt_tables *tables, const gt_forecast *forecast, float *query) {
    gt_query_set_future(tables, straightened_point, forecast, query);
}

void gt_query_guess_pose(const gt_tables *tables, uint32_t traits, float *query) {
    const gt_feature *end = tables->features + tables->feature_count;
    const float *best = NULL;
    float least = INFINITY;
    int step = tables->row_count / MAX_GUESSED_ROWS + 1;
    for (int row = 0; row < tables->row_count; row += step) {
        int ahead = gt_imin(row + PREFETCHED_GUESSES * step, tables->row_count - 1);
        gt_prefetch(&tables->rows[ahead]);
        gt_prefetch(&tables->multipliers[ahead]);
        gt_prefetch_bytes(tables->values + (ptrdiff_t)ahead * tables->column_count, GT_CACHE_LINE);
        if (!(tables->rows[row].flags & GT_ROW_SEARCHABLE) || tables->rows[row].traits != traits)
            continue;
        const float *values = tables->values + (ptrdiff_t)row * tables->column_count;
        float cost = 0;
        for (const gt_feature *feature = tables->features; feature < end; feature++)
            if (feature->responds)
                cost += gt_table_cost(
                    &(gt_table){values + feature->first, tables->multipliers + row, feature->count},
                    0, query + feature->first);
        if (cost < least) {
            least = cost;
            best = values;
        }
    }
    for (const gt_feature *feature = tables->features; best && feature < end; feature++)
        if (!feature->responds)
            memcpy(query + feature->first, best + feature->first,
                   (size_t)feature->count * sizeof *query);
}

/* Returns whether `count` columns of two queries are within a distance of each other, in the clips'
 * units. The columns must share one scale. */
static bool columns_are_near(const gt_tables *tables, const float *a, const float *b, int first,
                             int count, double tolerance) {
    double squared = 0;
    double limit = tolerance * tables->columns[first].scale;
    for (int i = first; i < first + count; i++)
        squared += ((double)a[i] - b[i]) * ((double)a[i] - b[i]);
    return squared <= limit * limit;
}

bool gt_query_is_met(const gait_database *database, const gait_matching_options *options,
                     const float *playing, const float *query) {
    const gt_tables *tables = &database->tables;
    bool met = options->position_tolerance > 0 && tables->time_count > 0;
    for (const gt_feature *feature = tables->features;
         met && feature < tables->features + tables->feature_count; feature++) {
        int width = gt_feature_width(feature->kind);
        if (!feature->responds) continue;
        if (!gt_is_trajectory(feature->kind))
            met = columns_are_near(tables, playing, query, feature->first, feature->count, 0);
        for (int k = 0; gt_is_trajectory(feature->kind) && met && k < feature->count / width; k++) {
            double ahead = tables->times[feature->first_time + k];
            double reach = ahead * database->skeleton->height;
            int first = feature->first + k * width;
            met = ahead <= 0 || (columns_are_near(tables, playing, query, first, width - 2,
                                                  options->position_tolerance * reach) &&
                                 columns_are_near(tables, playing, query, first + width - 2, 2,
                                                  options->facing_tolerance * ahead));
        }
    }
    return met;
}

/* Returns whether any feature takes its value from the trajectory. */
static bool has_steered_feature(const gt_tables *tables) {
    bool steered = false;
    for (const gt_feature *feature = tables->features;
         feature < tables->features + tables->feature_count; feature++)
        steered |=
            feature->responds && (gt_is_trajectory(feature->kind) || gt_is_momentum(feature->kind));
    return steered;
}

bool gt_query_is_still(const gait_database *database, const gt_forecast *forecast) {
    gt_vec later = gt_forecast_offset(forecast, 1);
    double height = database->skeleton->height;
    /* A small position error is not worth taking a step for. */
    if (!(gt_hypot(later.x, later.z) < MIN_STEERED_SPEED * height)) return false;
    gt_vec now = gt_forecast_offset(forecast, 0);
    return has_steered_feature(&database->tables) &&
           gt_hypot(later.x - now.x, later.z - now.z) < STILL_QUERY_DISTANCE * height &&
           fabs(gt_wrap_angle(gt_forecast_at(forecast, 1).yaw)) < STILL_QUERY_YAW;
}

bool gt_source_settles(const gait_database *database, const gt_row_source *source, double time) {
    const gt_row *row =
        &database->tables.rows[gt_row_at(source, gt_source_wrap_time(source, time + 1))];
    return !source->loops && !(row->flags & GT_ROW_RESTLESS) &&
           row->speed < MIN_STEERED_SPEED * database->skeleton->height;
}

/* Approximates a source's root motion by the weighted mean of its parts'. This is close to the true
 * blend, and needs no subdivision of the interval. */
static gait_delta approximate_travel(const gait_database *database, const gt_row_source *source,
                                     double from, double to) {
    gait_delta mean = GT_DELTA_ZERO;
    double total = 0;
    for (const gt_source_part *part = source->parts; part < source->parts + source->part_count;
         part++) {
        total += part->weight;
        if (total > 0)
            mean = gt_delta_lerp(mean, gt_source_extrapolate(database, source, part, from, to),
                                 part->weight / total);
    }
    return mean;
}

double gt_speed_mismatch(const gait_database *database, const gt_row_source *source, double time,
                         const gt_forecast *forecast) {
    gt_vec wanted = gt_forecast_offset(forecast, 1);
    gait_delta played = approximate_travel(database, source, time, time + 1);
    double wanted_distance = gt_hypot(wanted.x, wanted.z);
    double played_distance = gt_hypot(played.x, played.z);
    double longer = gt_max(wanted_distance, played_distance);
    return has_steered_feature(&database->tables) &&
                   longer > MIN_STEERED_SPEED * database->skeleton->height
               ? (wanted_distance - played_distance) / longer
               : 0;
}

gt_warp gt_find_warp(const gait_database *database, const gt_row_source *source, double time,
                     double rate, const gt_forecast *forecast) {
    gt_vec wanted = gt_forecast_offset(forecast, GT_WARP_AHEAD);
    gait_delta played = approximate_travel(database, source, time, time + GT_WARP_AHEAD * rate);
    double wanted_distance = gt_hypot(wanted.x, wanted.z);
    double played_distance = gt_hypot(played.x, played.z);
    if (gt_min(wanted_distance, played_distance) <
        MIN_STEERED_SPEED * database->skeleton->height * GT_WARP_AHEAD)
        return (gt_warp){0, 1};
    double angle = gt_trajectory_strafes(forecast->trajectory)
                       ? gt_wrap_angle(gt_forecast_at(forecast, GT_WARP_AHEAD).yaw - played.yaw)
                       : gt_atan2(wanted.x * played.z - wanted.z * played.x,
                                  wanted.x * played.x + wanted.z * played.z);
    return (gt_warp){angle, rate * wanted_distance / played_distance};
}
