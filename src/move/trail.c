/* Packs and unpacks the links of a trail. See trail.h. */
#include "move/trail.h"

enum { TRAIL_UNIT_BITS = 6, TRAIL_FACING_BITS = 13, TRAIL_MANTISSA_BITS = 11 };
enum { LARGEST_TRAIL_UNIT = (1 << TRAIL_UNIT_BITS) - 1 };

/* An octahedral coordinate of 0 is stored as the middle of its range, which leaves a stored 0 to
 * mean no facing. The scale is even, so that diagonals are exact. */
enum { FACING_MIDDLE = 1 << (TRAIL_FACING_BITS - 1), FACING_SCALE = FACING_MIDDLE - 2 };

/* The smallest units. With them, one link can span 4e15 units of length and three days. */
static const double TRAIL_LENGTH_UNIT = 0x1p-26;
static const double TRAIL_TIME_UNIT = 0x1p-24;
static const double LONGEST_TRAIL_SECONDS = 260000;

static double trail_unit(uint32_t exponent) {
    return (double)((uint64_t)1 << exponent) * TRAIL_LENGTH_UNIT;
}

static int16_t nearest_int16(double value) {
    return (int16_t)floor(gt_clamp(value, -INT16_MAX, INT16_MAX) + 0.5);
}

static uint16_t pack_trail_seconds(double seconds) {
    double units = gt_clamp(seconds, 0, LONGEST_TRAIL_SECONDS) / TRAIL_TIME_UNIT;
    int exponent = 0;
    while (units >= 2 << TRAIL_MANTISSA_BITS) {
        units /= 2;
        exponent++;
    }
    /* The mantissa's leading bit carries into the exponent. */
    return (uint16_t)((exponent << TRAIL_MANTISSA_BITS) + (int)floor(units + 0.5));
}

static double trail_link_seconds(const gt_trail_link *link) {
    int exponent = gt_imax((link->seconds >> TRAIL_MANTISSA_BITS) - 1, 0);
    int64_t mantissa = link->seconds - (exponent << TRAIL_MANTISSA_BITS);
    return (double)(mantissa << exponent) * TRAIL_TIME_UNIT;
}

static gt_vec trail_link_offset(const gt_trail_link *link) {
    gt_vec units = {link->offset[0], link->offset[1], link->offset[2]};
    return gt_vec_scale(units, trail_unit(link->unit_and_facing & LARGEST_TRAIL_UNIT));
}

/* Maps the lower half of the octahedron to the corners of its square, or back. */
static gt_vec fold_octahedron(gt_vec v) {
    if (v.y >= 0) return v;
    return (gt_vec){copysign(1 - fabs(v.z), v.x), v.y, copysign(1 - fabs(v.x), v.z)};
}

static uint32_t pack_trail_facing(gt_vec facing) {
    double size = fabs(facing.x) + fabs(facing.y) + fabs(facing.z);
    if (!(size > 0)) return 0;
    gt_vec flat = fold_octahedron((gt_vec){facing.x / size, facing.y / size, facing.z / size});
    uint32_t x = (uint32_t)(FACING_MIDDLE + nearest_int16(flat.x * FACING_SCALE));
    uint32_t z = (uint32_t)(FACING_MIDDLE + nearest_int16(flat.z * FACING_SCALE));
    return z << TRAIL_FACING_BITS | x;
}

gt_vec gt_trail_facing(const gt_trail_link *link) {
    int packed = (int)(link->unit_and_facing >> TRAIL_UNIT_BITS);
    if (packed == 0) return (gt_vec){0, 0, 0};
    double x = (double)(packed % (1 << TRAIL_FACING_BITS) - FACING_MIDDLE) / FACING_SCALE;
    double z = (double)((packed >> TRAIL_FACING_BITS) - FACING_MIDDLE) / FACING_SCALE;
    return fold_octahedron((gt_vec){x, 1 - fabs(x) - fabs(z), z});
}

gt_trail_link gt_trail_extend(gt_trail_point *last, gt_trail_point next, gt_vec facing) {
    gt_vec offset = gt_vec_sub(next.position, last->position);
    double largest = gt_max(fabs(offset.x), gt_max(fabs(offset.y), fabs(offset.z)));
    int needed = LARGEST_TRAIL_UNIT;
    if (largest < INT16_MAX * trail_unit(LARGEST_TRAIL_UNIT))
        (void)frexp(largest / (INT16_MAX * TRAIL_LENGTH_UNIT), &needed);
    uint32_t exponent = (uint32_t)gt_imin(gt_imax(needed, 0), LARGEST_TRAIL_UNIT);
    offset = gt_vec_scale(offset, 1 / trail_unit(exponent));
    gt_trail_link link = {
        {nearest_int16(offset.x), nearest_int16(offset.y), nearest_int16(offset.z)},
        pack_trail_seconds(next.time - last->time),
        pack_trail_facing(facing) << TRAIL_UNIT_BITS | exponent};
    last->time += trail_link_seconds(&link);
    last->position = gt_vec_add(last->position, trail_link_offset(&link));
    return link;
}

gt_trail_point gt_trail_before(gt_trail_point point, const gt_trail_link *link) {
    return (gt_trail_point){point.time - trail_link_seconds(link),
                            gt_vec_sub(point.position, trail_link_offset(link))};
}
