/* Builds the mannequin's mesh from the cross-sections of its parts. */
#include "mesh.h"

enum { AROUND = 16, RINGS_PER_SECTION = 2, BALL_RINGS = 8, MAX_SECTIONS = 8 };

/* An ellipse across a part, in millimetres from the part's joint. Upright parts run along Y and are
 * deep in Z; feet run along Z and are deep in Y. */
typedef struct section {
    double along, offset, width, depth;
} section;

/* A closed, rounded skin drawn over its sections in rising order; one section makes a ball. */
typedef struct part {
    int joint; /* a left one stands for both sides */
    hero_paint paint;
    section sections[MAX_SECTIONS];
} part;

/* clang-format off */
static const part parts[] = {
    {HERO_HIPS, HERO_SHELL, {{-135, 0, 45, 60}, {-70, -8, 135, 112}, {10, -6, 168, 116},
                             {70, 0, 138, 96}, {85, 0, 118, 84}}},
    {HERO_SPINE, HERO_JOINT, {{-60, 0, 120, 84}, {30, 2, 112, 82}, {110, 2, 118, 86},
                              {190, 0, 125, 88}}},
    {HERO_CHEST, HERO_SHELL, {{-35, 2, 118, 88}, {-10, 2, 134, 100}, {80, 8, 156, 120},
                              {180, 8, 182, 124}, {262, -6, 184, 90}, {302, -10, 70, 56}}},
    {HERO_NECK, HERO_JOINT, {{-40, 0, 52, 50}, {30, 4, 40, 42}, {120, 12, 44, 46}}},
    {HERO_HEAD, HERO_SHELL, {{-28, 48, 36, 36}, {20, 26, 70, 82}, {95, 10, 90, 106},
                             {175, 6, 90, 104}, {224, 4, 52, 62}}},
    {HERO_HEAD, HERO_JOINT, {{68, 54, 58, 58}, {84, 52, 78, 72}, {122, 50, 82, 74},
                             {138, 50, 62, 58}}}, /* a visor, to show where it looks */
    {HERO_LEFT_ARM, HERO_TRIM, {{0, 0, 60, 60}}},
    {HERO_LEFT_ARM, HERO_SHELL, {{-275, 0, 33, 35}, {-220, 0, 39, 43}, {-120, 0, 48, 54},
                                 {-35, 0, 46, 48}}},
    {HERO_LEFT_FOREARM, HERO_JOINT, {{0, 0, 36, 36}}},
    {HERO_LEFT_FOREARM, HERO_SHELL, {{-240, 0, 24, 27}, {-180, 0, 28, 32}, {-80, 0, 43, 46},
                                     {-15, 0, 35, 37}}},
    {HERO_LEFT_HAND, HERO_JOINT, {{0, 0, 24, 24}}},
    {HERO_LEFT_HAND, HERO_TRIM, {{-165, 2, 13, 28}, {-115, 0, 20, 44}, {-60, 2, 25, 48},
                                 {-10, 0, 20, 28}}},
    {HERO_LEFT_HAND, HERO_TRIM, {{-105, 62, 11, 11}, {-65, 50, 15, 16}, {-25, 20, 16, 18}}},
    {HERO_LEFT_THIGH, HERO_JOINT, {{0, 0, 76, 76}}},
    {HERO_LEFT_THIGH, HERO_SHELL, {{-405, 0, 48, 50}, {-330, 2, 57, 62}, {-190, 8, 77, 86},
                                   {-80, 4, 84, 92}, {-30, 0, 72, 78}}},
    {HERO_LEFT_SHIN, HERO_JOINT, {{0, 0, 51, 51}}},
    {HERO_LEFT_SHIN, HERO_SHELL, {{-405, 0, 31, 34}, {-330, 0, 33, 37}, {-220, -6, 48, 54},
                                  {-120, -12, 61, 68}, {-20, 0, 47, 50}}},
    {HERO_LEFT_FOOT, HERO_JOINT, {{0, 0, 34, 34}}},
    {HERO_LEFT_FOOT, HERO_TRIM, {{-66, -52, 32, 36}, {-25, -46, 43, 52}, {40, -48, 44, 50},
                                 {100, -60, 51, 34}, {150, -63, 53, 29}, {208, -66, 36, 21}}},
};
/* clang-format on */

static int section_count(const part *shape) {
    int count = 0;
    while (count < MAX_SECTIONS && shape->sections[count].width > 0)
        count++;
    return count;
}

/* Before the first section and after the last, the part closes to a point. */
static section control(const part *shape, int index) {
    int last = section_count(shape) - 1;
    section at = shape->sections[(int)clamp(index, 0, last)];
    return index < 0 || index > last ? (section){at.along, at.offset, 0, 0} : at;
}

static int ring_count(const part *shape) {
    int count = section_count(shape);
    return 1 + (count == 1 ? BALL_RINGS : RINGS_PER_SECTION * (count + 2));
}

/* The section at a fraction of its height, on a quadratic B-spline. */
static section section_at(const part *shape, double fraction) {
    int count = section_count(shape);
    if (count == 1) {
        double radius = shape->sections[0].width;
        double across = radius * sin(HALF_TURN * fraction);
        return (section){-radius * cos(HALF_TURN * fraction), 0, across, across};
    }
    double place = fraction * (count + 2);
    double u = place - floor(place);
    double weights[3] = {(1 - u) * (1 - u) / 2, 0.5 + u * (1 - u), u * u / 2};
    section sum = {0};
    for (int i = 0; i < 3; i++) {
        section at = control(shape, (int)place - 2 + i);
        sum = (section){sum.along + weights[i] * at.along, sum.offset + weights[i] * at.offset,
                        sum.width + weights[i] * at.width, sum.depth + weights[i] * at.depth};
    }
    return sum;
}

static bool is_foot(const part *shape) {
    return shape->joint == HERO_LEFT_FOOT && section_count(shape) > 1;
}

static void add_vertex(hero_mesh *mesh, const part *shape, hero_side side, section at, double x,
                       double deep) {
    int joint = sided(shape->joint, side);
    int vertex = mesh->vertex_count++;
    vec local = is_foot(shape) ? (vec){x * at.width, at.offset - deep * at.depth, at.along}
                               : (vec){x * at.width, at.along, at.offset + deep * at.depth};
    vec place = add(hero_joints[joint].place, scaled(local, 0.001));
    place.y = fmax(place.y, 0); /* a flat sole */
    mesh->positions[vertex] = floats(place);
    double ball = hero_joints[HERO_LEFT_TOE].place.z;
    float toes = is_foot(shape) ? (float)ease(place.z, ball - 0.035, ball + 0.005) : 0;
    /* glTF wants joint 0 wherever the weight is 0. */
    mesh->joints[vertex][0] = (uint16_t)(toes < 1 ? joint - HERO_HIPS : 0);
    mesh->joints[vertex][1] = (uint16_t)(toes > 0 ? sided(HERO_LEFT_TOE, side) - HERO_HIPS : 0);
    mesh->weights[vertex][0] = 1 - toes;
    mesh->weights[vertex][1] = toes;
}

static vec widened(gait_vec3 v) {
    return (vec){v.x, v.y, v.z};
}

/* Also adds the triangle's normal, weighted by its area, to its corners'. */
static void add_triangle(hero_mesh *mesh, int a, int b, int c) {
    if (a == b || b == c || a == c) return;
    vec origin = widened(mesh->positions[a]);
    vec normal =
        cross(sub(widened(mesh->positions[b]), origin), sub(widened(mesh->positions[c]), origin));
    const int corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        mesh->corners[mesh->corner_count++] = (uint16_t)corners[i];
        mesh->normals[corners[i]] = floats(add(widened(mesh->normals[corners[i]]), normal));
    }
}

/* A vertex's number within its part. The first ring and the last are single points. */
static int vertex_of(int rings, int ring, int spoke) {
    if (ring == 0) return 0;
    return 1 + (ring - 1) * AROUND + (ring == rings - 1 ? 0 : spoke % AROUND);
}

static void add_part(hero_mesh *mesh, const part *shape, hero_side side) {
    int first = mesh->vertex_count;
    int rings = ring_count(shape);
    for (int ring = 0; ring < rings; ring++) {
        section at = section_at(shape, (double)ring / (rings - 1));
        for (int spoke = 0; spoke < (ring == 0 || ring == rings - 1 ? 1 : AROUND); spoke++) {
            double angle = 2 * HALF_TURN * spoke / AROUND;
            add_vertex(mesh, shape, side, at, sin(angle), cos(angle));
        }
    }
    for (int ring = 0; ring + 1 < rings; ring++) {
        for (int spoke = 0; spoke < AROUND; spoke++) {
            int low = first + vertex_of(rings, ring, spoke);
            int high = first + vertex_of(rings, ring + 1, spoke + 1);
            add_triangle(mesh, low, first + vertex_of(rings, ring, spoke + 1), high);
            add_triangle(mesh, low, high, first + vertex_of(rings, ring + 1, spoke));
        }
    }
}

void hero_model(hero_mesh *mesh) {
    for (hero_paint paint = HERO_SHELL; paint < HERO_PAINTS; paint++) {
        for (const part *shape = parts; shape < parts + COUNT(parts); shape++) {
            if (shape->paint != paint) continue;
            add_part(mesh, shape, HERO_LEFT);
            if (shape->joint >= HERO_LEFT_SHOULDER) add_part(mesh, shape, HERO_RIGHT);
        }
        mesh->paint_starts[paint + 1] = mesh->corner_count;
    }
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++)
        mesh->normals[vertex] = floats(unit(widened(mesh->normals[vertex])));
}
