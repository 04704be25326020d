/* Undoes meshopt's filters. See filters.h. */
#include "io/gltf/read/filters.h"

#include "core/scalar.h"

#include <stdint.h>
#include <string.h>

/* Rounds a number in [-1, 1] to a signed integer whose highest value is `one`. */
static int to_normalized(double number, int one) {
    return (int)round(gt_clamp(number, -1, 1) * one);
}

/* The first two components are a point on an unfolded octahedron, and the third is their scale. */
static void unfold_octahedron(int components[3], int one) {
    double scale = components[2] != 0 ? components[2] : 1;
    double x = components[0] / scale;
    double y = components[1] / scale;
    double z = 1 - fabs(x) - fabs(y);
    double fold = gt_min(z, 0);
    x += x >= 0 ? fold : -fold;
    y += y >= 0 ? fold : -fold;
    double length = sqrt(x * x + y * y + z * z);
    components[0] = to_normalized(x / length, one);
    components[1] = to_normalized(y / length, one);
    components[2] = to_normalized(z / length, one);
}

void gt_unfilter_octahedral(unsigned char *bytes, size_t count, size_t stride) {
    bool is_short = stride == 4 * sizeof(int16_t);
    for (unsigned char *at = bytes; at < bytes + count * stride; at += stride) {
        int8_t narrow[3] = {0};
        int16_t wide[3] = {0};
        void *stored = is_short ? (void *)wide : (void *)narrow;
        size_t size = is_short ? sizeof wide : sizeof narrow;
        memcpy(stored, at, size);
        int components[3];
        for (int i = 0; i < 3; i++)
            components[i] = is_short ? wide[i] : narrow[i];
        unfold_octahedron(components, is_short ? INT16_MAX : INT8_MAX);
        for (int i = 0; i < 3; i++) {
            wide[i] = (int16_t)components[i];
            narrow[i] = (int8_t)components[i];
        }
        memcpy(at, stored, size);
    }
}

/* An element has the three smallest components. Its fourth number has their scale, and in its two
 * lowest bits the index of the largest, which follows from the unit length. */
void gt_unfilter_quaternions(unsigned char *bytes, size_t count) {
    int16_t stored[4], quaternion[4];
    for (unsigned char *at = bytes; at < bytes + count * sizeof stored; at += sizeof stored) {
        memcpy(stored, at, sizeof stored);
        int largest = stored[3] & 3;
        double scale = sqrt(0.5) / (stored[3] | 3);
        double remainder = 1;
        for (int i = 0; i < 3; i++) {
            double component = stored[i] * scale;
            remainder -= component * component;
            quaternion[(largest + 1 + i) % 4] = (int16_t)to_normalized(component, INT16_MAX);
        }
        quaternion[largest] = (int16_t)to_normalized(sqrt(gt_max(remainder, 0)), INT16_MAX);
        memcpy(at, quaternion, sizeof quaternion);
    }
}

/* An element is a signed 24-bit mantissa, and then a signed 8-bit exponent. */
void gt_unfilter_exponential(unsigned char *bytes, size_t count) {
    for (unsigned char *at = bytes; at < bytes + count * sizeof(float); at += sizeof(float)) {
        int32_t mantissa = (int8_t)at[2] * 65536 + at[1] * 256 + at[0];
        float number = ldexpf((float)mantissa, (int8_t)at[3]);
        memcpy(at, &number, sizeof number);
    }
}
