/* Reads a curve's keys, and works out the tangents that a file leaves to its reader. */
#include "io/fbx/animation/curve.h"

#include "core/limits.h"

/* The bits of KeyAttrFlags. */
enum {
    IS_CONSTANT = 0x2,
    IS_CUBIC = 0x8,
    HOLDS_NEXT = 0x100, /* A constant key takes the next key's value. */
    IS_TCB = 0x200,
    HAS_SLOPES = 0x400,
    IS_CLAMPED = 0x1000,       /* Flat beside a key of the same value. */
    IGNORES_SPACING = 0x2000,  /* The slope is simply that from the key before to the key after. */
    AVOIDS_OVERSHOOT = 0x4000, /* The handles stay between the neighbouring values. */
    /* The outgoing weight is used. It is the low half of the packed weights. */
    WEIGHTS_OUT = 0x1000000,
    /* The next key's incoming weight is used. It is the high half. */
    WEIGHTS_NEXT_IN = 0x2000000,
    ATTRIBUTE_WIDTH = 4 /* Floats of KeyAttrDataFloat for each item of KeyAttrFlags. */
};

/* The straight lines from a key to its neighbours. A duration is 0 where there is no neighbour. */
typedef struct chords {
    double duration_in, duration_out, slope_in, slope_out;
} chords;

static chords chords_at(const gt_fbx_curve *curve, int index) {
    const gt_fbx_key *key = &curve->keys[index];
    const gt_fbx_key *before = index > 0 ? key - 1 : key;
    const gt_fbx_key *after = index + 1 < curve->count ? key + 1 : key;
    chords c = {key->time - before->time, after->time - key->time, 0, 0};
    if (c.duration_in > 0) c.slope_in = (key->value - before->value) / c.duration_in;
    if (c.duration_out > 0) c.slope_out = (after->value - key->value) / c.duration_out;
    return c;
}

/* MotionBuilder's bias, in percent, leans a slope towards one chord. Past 500 it also adds a slope
 * that grows with the square of the excess. */
static double excess_bias_slope(double bias, double direction) {
    double excess = gt_max(fabs(bias) - 500, 0);
    return copysign(0.004 * excess * excess, direction);
}

static double automatic_slope(const gt_fbx_key *key, chords c, uint32_t flags, double bias) {
    bool has_in = c.duration_in > 0;
    bool has_out = c.duration_out > 0;
    if ((flags & IS_CLAMPED) && ((has_in && c.slope_in == 0) || (has_out && c.slope_out == 0)))
        return 0;
    if (flags & IGNORES_SPACING) bias = 0;
    if (!has_in || !has_out) {
        if ((flags & AVOIDS_OVERSHOOT) || has_in == has_out) return 0;
        return c.slope_in + c.slope_out + excess_bias_slope(bias, bias);
    }
    double fraction_out = c.duration_out / (c.duration_in + c.duration_out);
    double slope = gt_lerp(c.slope_in, c.slope_out, flags & IGNORES_SPACING ? fraction_out : 0.5);
    double lean = (bias > 0 ? c.slope_out : c.slope_in) - slope;
    slope += lean * fabs(bias) / 100 + excess_bias_slope(bias, fabs(lean) > 1e-5 ? lean : bias);
    if (!(flags & AVOIDS_OVERSHOOT)) return slope;
    if (slope * c.slope_in <= 0 || slope * c.slope_out <= 0) return 0;
    if (key->in.weight <= 0 || key->out.weight <= 0) return 0;
    double steepest =
        gt_min(fabs(c.slope_in) / key->in.weight, fabs(c.slope_out) / key->out.weight);
    return gt_clamp(slope, -steepest, steepest);
}

/* For a key with automatic tangents, the file stores biases in the fields that otherwise hold
 * slopes. */
static void set_automatic_tangents(gt_fbx_curve *curve, int index, uint32_t flags) {
    gt_fbx_key *key = &curve->keys[index];
    chords c = chords_at(curve, index);
    double bias_in = c.duration_in > 0 ? -key->in.slope : key->out.slope;
    double bias_out = c.duration_out > 0 ? key->out.slope : bias_in;
    key->in.slope = (float)automatic_slope(key, c, flags, bias_in);
    key->out.slope =
        bias_out == bias_in ? key->in.slope : (float)automatic_slope(key, c, flags, bias_out);
}

/* Kochanek-Bartels tangents, from tension, continuity and bias. */
static void set_tcb_tangents(gt_fbx_curve *curve, int index, const float tcb[3]) {
    chords c = chords_at(curve, index);
    double scale = (1.0 - tcb[0]) / (c.duration_in > 0 && c.duration_out > 0 ? 2 : 1);
    double in = scale * (1.0 + tcb[2]) * c.slope_in;
    double out = scale * (1.0 - tcb[2]) * c.slope_out;
    curve->keys[index].in.slope = (float)(in + out + tcb[1] * (out - in));
    curve->keys[index].out.slope = (float)(in + out - tcb[1] * (out - in));
}

static uint32_t as_bits(double item) {
    return fabs(item) <= UINT32_MAX ? (uint32_t)(int64_t)item : 0;
}

/* What a run of keys has in common. It describes the segment that leaves each key. */
typedef struct key_attributes {
    uint32_t flags;
    float numbers[3]; /* The slopes at both ends of the segment, or tension, continuity and bias. */
    float out_weight, next_in_weight;
} key_attributes;

static key_attributes read_attributes(gt_fbx_array flags, gt_fbx_array data, int run) {
    key_attributes a = {0, {0, 0, 0}, GT_FBX_PLAIN_WEIGHT, GT_FBX_PLAIN_WEIGHT};
    if (run < flags.count) a.flags = as_bits(flags.items[run]);
    if (run >= data.count / ATTRIBUTE_WIDTH) return a;
    uint32_t bits[3];
    for (int i = 0; i < GT_COUNT(bits); i++) {
        bits[i] = as_bits(data.items[ATTRIBUTE_WIDTH * run + i]);
        memcpy(&a.numbers[i], &bits[i], sizeof bits[i]);
        if (!isfinite(a.numbers[i])) a.numbers[i] = 0;
    }
    /* The third float is really two 16-bit weights, in ten-thousandths. */
    if (a.flags & WEIGHTS_OUT) a.out_weight = (float)(bits[2] & 0xFFFF) / 10000;
    if (a.flags & WEIGHTS_NEXT_IN) a.next_in_weight = (float)(bits[2] >> 16) / 10000;
    return a;
}

/* Sets the segment that leaves a key, and the tangents at both its ends. */
static void apply_attributes(gt_fbx_curve *curve, int index, const key_attributes *a) {
    gt_fbx_key *key = &curve->keys[index];
    gt_fbx_tangent next_in = {0, GT_FBX_PLAIN_WEIGHT};
    key->out = next_in;
    if (a->flags & IS_CONSTANT) {
        key->segment = a->flags & HOLDS_NEXT ? GT_FBX_HOLD_NEXT : GT_FBX_HOLD;
    } else if (!(a->flags & IS_CUBIC)) {
        key->out.slope = (float)chords_at(curve, index).slope_out;
        next_in = key->out;
    } else if (a->flags & IS_TCB) {
        key->segment = GT_FBX_CUBIC;
        set_tcb_tangents(curve, index, a->numbers);
    } else {
        key->segment = GT_FBX_CUBIC;
        key->out = (gt_fbx_tangent){a->numbers[0], a->out_weight};
        next_in = (gt_fbx_tangent){a->numbers[1], a->next_in_weight};
        if (!(a->flags & HAS_SLOPES)) set_automatic_tangents(curve, index, a->flags);
    }
    if (index + 1 < curve->count) key[1].in = next_in;
}

static gait_status allocate_keys(gt_fbx_file *file, const gt_fbx_record *record, int count,
                                 gt_fbx_curve *curve) {
    if (count > GT_MAX_KEYS)
        return GT_FBX_FAIL(file, record->offset, GAIT_ERROR_LIMIT,
                           "a curve is past the limit of %d keys", GT_MAX_KEYS);
    GT_FBX_NEW(file, curve->keys, count);
    return GAIT_OK;
}

/* A key that is out of order is moved to the time of the one before. */
static void add_key(const gt_fbx_graph *graph, gt_fbx_curve *curve, double ticks, double value) {
    gt_fbx_key *key = &curve->keys[curve->count];
    key->time = ticks / graph->ticks_per_second;
    key->value = value;
    key->in.weight = GT_FBX_PLAIN_WEIGHT;
    if (curve->count++ > 0) key->time = gt_max(key->time, key[-1].time);
}

/* Version 7 has parallel arrays, with the attributes run-length encoded. */
static gait_status read_key_arrays(const gt_fbx_graph *graph, const gt_fbx_record *record,
                                   gt_fbx_curve *curve) {
    gt_fbx_file *file = graph->file;
    gt_fbx_array times, values, flags, data, runs;
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "KeyTime"), &times));
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "KeyValueFloat"), &values));
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "KeyAttrFlags"), &flags));
    GT_TRY(gt_fbx_read_float_bits(file, gt_fbx_child(record, "KeyAttrDataFloat"), &data));
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "KeyAttrRefCount"), &runs));
    if (times.count != values.count)
        return GT_FBX_BAD(file, record->offset, "a curve has %d times and %d values", times.count,
                          values.count);
    GT_TRY(allocate_keys(file, record, times.count, curve));
    for (int i = 0; i < times.count; i++)
        add_key(graph, curve, times.items[i], values.items[i]);
    for (int run = 0, index = 0; index < curve->count; run++) {
        key_attributes attributes = read_attributes(flags, data, run);
        double end = run + 1 < runs.count ? index + runs.items[run] : curve->count;
        for (; index < end && index < curve->count; index++)
            apply_attributes(curve, index, &attributes);
    }
    return GAIT_OK;
}

/* Before version 7, the keys are one list of numbers and letters. */
typedef struct key_list {
    gt_fbx_array array;
    int next;
    bool is_damaged;
} key_list;

static double take_number(key_list *list) {
    list->is_damaged |= list->next >= list->array.count;
    return list->is_damaged ? 0 : list->array.items[list->next++];
}

static int take_letter(key_list *list) {
    return gt_fbx_index(take_number(list), INT8_MAX);
}

/* A cubic key has a letter for its kind of tangent and that kind's numbers. Letters for its weights
 * follow, each with its own numbers. */
static void take_tangents(key_list *list, double key_version, key_attributes *a) {
    int kind = take_letter(list);
    int number_count = kind == 'a' ? 0 : kind == 'd' ? 1 : kind == 't' ? 3 : 2;
    list->is_damaged |= kind <= 0 || !strchr("sbapqtd", kind);
    for (int i = 0; i < number_count; i++)
        a->numbers[i] = (float)take_number(list);
    bool has_slopes = kind == 's' || kind == 'b';
    if (!has_slopes) memset(a->numbers, 0, sizeof a->numbers);
    a->flags = IS_CUBIC | (has_slopes ? HAS_SLOPES : IGNORES_SPACING | AVOIDS_OVERSHOOT);

    bool is_recent = key_version > 4004;
    int weight_count = kind == 'p' || kind == 'q' ? 1 + is_recent : kind != 't';
    if ((kind == 'a' && !is_recent) || (has_slopes && key_version == 4003)) weight_count = 0;
    for (int i = 0; i < weight_count; i++) {
        int sides = take_letter(list);
        if (sides == 'a' || sides == 'r') a->out_weight = (float)take_number(list);
        if (sides == 'a' || sides == 'l') a->next_in_weight = (float)take_number(list);
    }
}

static gait_status read_key_list(const gt_fbx_graph *graph, const gt_fbx_record *record,
                                 gt_fbx_curve *curve) {
    enum { SHORTEST_KEY = 3 }; /* A time, a value and a letter. */
    gt_fbx_file *file = graph->file;
    double key_version = gt_fbx_number(gt_fbx_child(record, "KeyVer"), 0, 4005);
    key_list list = {.next = 0};
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(record, "Key"), &list.array));
    int capacity = list.array.count / SHORTEST_KEY + 1;
    key_attributes *attributes;
    GT_TRY(allocate_keys(file, record, capacity, curve));
    GT_FBX_NEW(file, attributes, capacity);
    while (list.next < list.array.count) {
        key_attributes *a = &attributes[curve->count];
        *a = (key_attributes){0, {0, 0, 0}, GT_FBX_PLAIN_WEIGHT, GT_FBX_PLAIN_WEIGHT};
        double ticks = take_number(&list);
        add_key(graph, curve, ticks, take_number(&list));
        int kind = take_letter(&list);
        if (kind == 'U') take_tangents(&list, key_version, a);
        if (kind == 'C') a->flags = IS_CONSTANT;
        if (kind == 'C' && key_version > 4003 && take_letter(&list) == 'n') a->flags |= HOLDS_NEXT;
        if (list.is_damaged || (kind != 'U' && kind != 'C' && kind != 'L'))
            return GT_FBX_BAD(file, record->offset, "key %d of this channel is damaged",
                              curve->count);
    }
    for (int i = 0; i < curve->count; i++)
        apply_attributes(curve, i, &attributes[i]);
    return GAIT_OK;
}

static gt_fbx_extrapolation read_extrapolation(const gt_fbx_record *record, bool can_repeat) {
    int mode = gt_fbx_index(gt_fbx_number(gt_fbx_child(record, "Type"), 0, 0), INT8_MAX);
    double cycles = floor(gt_fbx_number(gt_fbx_child(record, "Repetition"), 0, -1));
    if (can_repeat && (mode == GT_FBX_REPEAT || mode == GT_FBX_MIRROR || mode == GT_FBX_ACCUMULATE))
        return (gt_fbx_extrapolation){mode, cycles < 0 ? INFINITY : cycles};
    return (gt_fbx_extrapolation){mode == GT_FBX_KEEP_SLOPE ? mode : GT_FBX_CONSTANT, 0};
}

static void classify(gt_fbx_curve *curve) {
    bool has_slope = curve->count > 1 && (curve->keys[curve->count - 1].in.slope != 0);
    curve->may_jump = curve->before.mode == GT_FBX_REPEAT || curve->after.mode == GT_FBX_REPEAT;
    for (int i = 0; i + 1 < curve->count; i++) {
        const gt_fbx_key *key = &curve->keys[i];
        has_slope |= key->value != key[1].value || key->out.slope != 0 || key[1].in.slope != 0;
        curve->may_jump |= key->segment >= GT_FBX_HOLD || key->time == key[1].time;
    }
    curve->is_flat = !has_slope;
}

gait_status gt_fbx_read_curve(const gt_fbx_graph *graph, const gt_fbx_record *record,
                              gt_fbx_curve **result) {
    gt_fbx_curve *curve;
    GT_FBX_NEW(graph->file, curve, 1);
    GT_TRY(gt_fbx_child(record, "Key") ? read_key_list(graph, record, curve)
                                       : read_key_arrays(graph, record, curve));
    *result = curve->count > 0 ? curve : NULL;
    if (curve->count == 0) return GAIT_OK;
    bool can_repeat = curve->keys[curve->count - 1].time > curve->keys[0].time;
    curve->before = read_extrapolation(gt_fbx_child(record, "Pre-Extrapolation"), can_repeat);
    curve->after = read_extrapolation(gt_fbx_child(record, "Post-Extrapolation"), can_repeat);
    classify(curve);
    return GAIT_OK;
}
