/* gait drive, its routes and sticks, and gait pack --match and --cast. */
#include "support/command.h"

#include "hero.h"

#include <stdio.h>

#define WALKS                                                                                      \
    "--clip", "idle", "--clip", "walk", "--clip", "run", "--clip", "arc_left", "--clip", "stop"
#define DRIVE(route, out) GAIT("drive", HERO_FILE, "--clip", "walk", "--path", route, "-o", out)

static gait_scene *driven;
static gait_pack *pack;

static void forget(void) {
    gait_pack_destroy(pack), gait_scene_destroy(driven);
    pack = NULL;
    driven = NULL;
}

static void load(const char *path) {
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.center = 0;
    options.tolerance = 1e-5;
    forget();
    assert_ok(gait_scene_load(path, NULL, NULL, &driven, &failure));
    assert_ok(gait_pack_build(driven, &options, NULL, &pack, &failure));
    assert_int_equal(gait_pack_clip_count(pack), 1);
}

static gait_matrix joint_at(int joint, double time) {
    const gait_clip *clip = gait_pack_clip(pack, 0);
    gait_matrix base = gait_delta_matrix(gait_motion_at(gait_clip_motion(clip), time));
    gait_matrix model[HERO_NODES + 1] /* and the mesh */;
    gait_pose *pose;
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_pose_sample(pose, clip, time, &failure));
    assert_ok(gait_pose_matrices(pose, &base, model, sizeof *model, &failure));
    gait_pose_destroy(pose);
    return model[joint];
}

static double hips_off(double time, double x, double z) {
    gait_matrix hips = joint_at(HERO_HIPS, time);
    return hypot(hips.m[12] - x, hips.m[14] - z);
}

static double shoulders_yaw(double time) {
    gait_matrix left = joint_at(HERO_LEFT_ARM, time);
    gait_matrix right = joint_at(HERO_RIGHT_ARM, time);
    return atan2f(right.m[14] - left.m[14], left.m[12] - right.m[12]);
}

TEST(it_follows_a_circle_from_its_first_point_with_planted_feet) {
    command_scratch();
    FILE *file = fopen("circle.csv", "w");
    fputs("time,x,z\n", file);
    for (int i = 0; i <= 60; i++)
        fprintf(file, "%g,%f,%f\n", 3 + i / 10.0, 5 + 3 * cos(i / 20.0), 3 * sin(i / 20.0));
    fclose(file);
    assert_contains(
        OUTPUT_OF("drive", HERO_FILE, WALKS, "--path", "circle.csv", "-o", "circle.glb"), "6.00 s");
    load("circle.glb");
    assert_near(gait_clip_to(gait_pack_clip(pack, 0)), 6, 1e-5);
    for (int i = 0; i < 60; i++) {
        double time = i / 10.0;
        double stillest = INFINITY;
        assert_true(hips_off(time, 5 + 3 * cos(time / 2), 3 * sin(time / 2)) < 0.1);
        for (int joint = 0; joint < HERO_NODES; joint++) {
            gait_matrix a = joint_at(joint, time);
            gait_matrix b = joint_at(joint, time + 0.02);
            stillest = fmin(stillest, hypotf(a.m[12] - b.m[12], a.m[14] - b.m[14]) / 0.02);
        }
        assert_true(stillest < 0.1); /* of 1.5 m/s */
    }
    forget();
}

TEST(a_yaw_column_strafes_and_a_route_may_stand) {
    command_scratch();
    put_file("side.csv",
             "time,x,z,yaw\n0,0,0,1.5708\n1,0,0,1.5708\n5,0,-2.8,1.5708\n8,0,-2.8,1.5708\n");
    OUTPUT_OF("drive", HERO_FILE, WALKS, "--clip", "strafe_left", "--path", "side.csv", "-o",
              "side.glb");
    load("side.glb");
    assert_true(hips_off(3, 0, -1.4) < 0.15 && hips_off(8, 0, -2.8) < 0.2);
    gait_matrix left = joint_at(HERO_LEFT_THIGH, 3);
    gait_matrix right = joint_at(HERO_RIGHT_THIGH, 3);
    assert_near(atan2f(right.m[14] - left.m[14], left.m[12] - right.m[12]), PI / 2, DEGREES(15));
    forget();
}

TEST(clips_that_never_turn_follow_a_route_there_and_back) {
    command_scratch();
    put_file("back.csv", "time,x,z\n0,0,0\n3,0,4.2\n8,0,-2.8\n");
    OUTPUT_OF("drive", HERO_FILE, "--clip", "idle", "--clip", "walk", "--path", "back.csv", "-o",
              "back.glb");
    load("back.glb");
    assert_true(hips_off(8, 0, -2.8) < 0.2);
    forget();
}

TEST(a_yaw_that_no_clip_has_is_kept_by_warping) {
    static const struct {
        const char *route;
        double x, z, yaw; /* At the end, and after three seconds. */
    } cases[] = {{"time,x,z,yaw\n0,0,0,0\n4,5.6,0,0\n", 5.6, 0, 0},
                 {"time,x,z,yaw\n0,0,0,0\n4,-4,4,0\n", -4, 4, 0},
                 {"time,x,z,yaw\n0,0,0,0\n4,0,-5.6,0\n", 0, -5.6, 0},
                 {"time,x,z,yaw\n0,0,0,0\n4,0,0,3\n", 0, 0, 2.25}};
    command_scratch();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_file("yaw.csv", cases[i].route);
        OUTPUT_OF("drive", HERO_FILE, "--clip", "idle", "--clip", "walk", "--path", "yaw.csv", "-o",
                  "yaw.glb");
        load("yaw.glb");
        assert_near(shoulders_yaw(3), cases[i].yaw, DEGREES(15));
        assert_true(hips_off(4, cases[i].x, cases[i].z) < 0.2);
    }
    put_file("spin.csv", "time,x,z,yaw\n0,0,0,0\n0.4,0,0,3\n0.8,0,0,6\n1.2,0,0,3\n1.6,0,0,0\n2,0,0,"
                         "3\n2.4,0,0,6\n3,0,0,6\n");
    assert_exit(DRIVE("spin.csv", "spin.glb"), 0, "as the yaw asks");
    forget();
}

/* Each route gives the same file as the clean one, and says just what is expected. */
static void assert_read_as(const char *clean, const char *const *routes, size_t count,
                           const char *said) {
    command_scratch();
    put_file("route.csv", clean);
    assert_exit(DRIVE("route.csv", "clean.glb"), 0, "");
    for (size_t i = 0; i < count; i++) {
        put_file("route.csv", routes[i]);
        assert_exit(DRIVE("route.csv", "saved.glb"), 0, said);
        assert_true(files_match("clean.glb", "saved.glb"));
    }
}

TEST(a_route_from_a_spreadsheet_reads_like_a_clean_one) {
    static const char *const routes[] = {
        "\xEF\xBB\xBFtime,x,z\r\n0,1000,0\r\n0.5,1000.25,-0.5\r\n1,1000.5,-1\r\n",
        "sep=;\nPatrol, time and x; take 2\n\nZ;Note;Time (s);X "
        "[m]\n0;a;0;1.000,0\n-0,5;\"b;\nc\";0,5;1000,25\n-1;;1;1 000,5\n;;;\n",
        "\"time\",\"x\",\"z\"\r\"0\",\"1,000.0\",\"0\"\r\"0,5\",\"1000,25\",\"\xE2\x88\x92"
        "0,5\"\r1, 1.0005E+03 ,-1",
        "\tTIME\tx\ty\tz\tyaw\n0\t0\t1000\t9\t0\t\n# a "
        "remark\n1\t0.5\t1000.25\t9\t-0.5\t\n2\t1\t1000.5\t9\t-1\t\n",
        "time x z\n(ms) m m\n0 1000 0\n500  1000.25 -.5\n500 1000.25 -.5\n1000 1000.5 -1\n"};
    assert_read_as("time,x,z\n0,1000,0\n0.5,1000.25,-0.5\n1,1000.5,-1\n", routes,
                   sizeof routes / sizeof *routes, "");
}

TEST(a_bad_route_is_refused_by_its_line) {
    static const char *const cases[][2] = {
        {"", "no header"},
        {"0,0,0\n1,0,1\n", "no header"},
        {"time,x,y\n0,0,0\n1,0,1\n", "the columns time, x and z"},
        {"time,x,z,X\n0,0,0,0\n", "two columns named x"},
        {"time,x,z\n0,0,0\n", "two points"},
        {"time,x,z\n0,0,0\n#REF!,0,1\n2,0,2\n", "line 3: time"},
        {"time,x,z\n0,0,0\n1,nan,1\n", "line 3: x: expected a number"},
        {"time,x,z\n0,0,0\n\n1,1\n", "line 4: z is missing"},
        {"time,x,z\n1,0,0\n0.5,0,1\n", "line 3: times must rise"},
        {"time,x,z\n0,0,0\n0,5,0,1,5\n", "decimal commas need semicolons"},
        {"time,x,z\n0,0,0\n1e9,0,1\n", "to a day"},
        {"time,x,z\n0,0,0\n80000,0,0\n", "holds at most"},
        {"time,x,y,z\n0,0,0,0\n10,0,14,0\n", "as if z were up"},
        {"time,x,y,z\n0,0,0,0.9\n5,7,2,0.95\n", "as if z were up"},
        {"time,x,z\n0,0,0\n5,0,0.07\n", "too slow to take a step"},
        {"time,x,z\n0,0,0\n1000,0,1.4\n", "too slow to take a step"},
        {"time,x,z\n0,0,0\n2,280,0\n", "cannot follow this route"},
        {"frame,x,z\n0,0,0\n30,0,1.4\n", "counts frames"},
        {"time (frames),x,z\n0,0,0\n3,0,1.4\n", "cannot be converted"},
        {"time (jiffies),x,z\n0,0,0\n3,0,1.4\n", "cannot be converted"},
        {"time,x (deg),z (deg)\n0,0,0\n1,0,1\n", "cannot be converted"},
        {"time,x_vel,z_vel\n0,0,1\n1,0,1\n", "no header"},
        {"time,x_hips,x_head,z\n0,0,0,0\n1,0,0,1\n", "two columns named x"},
        {"time,x,z,yaw\n0,0,0,0\n5,0,7,25\n", "looks like degrees"}};
    command_scratch();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_file("bad.csv", cases[i][0]);
        int before = entry_count(".");
        assert_exit(DRIVE("bad.csv", "bad.glb"), 1, cases[i][1]);
        assert_int_equal(entry_count("."), before);
    }
}

TEST(other_headings_units_and_origins_give_the_same_clip) {
    static const char *const routes[] = {
        "time,x_vel,z_vel,x_pos,z_pos\n0,0,1.4,0,0\n2,0,1.4,1,2.5\n",
        "time,x (m/s),z (m/s),PosX,Position.Z\n0,0,1.4,0,0\n2,0,1.4,1,2.5\n",
        "time (milliseconds),x,z\n0,0,0\n2000,1,2.5\n",
        "frame,t [us],x_hips,x,z\n1,1700000000000000,9,0,0\n61,1700000002000000,9,1,2.5\n",
        "seconds,x (cm),y (cm),z (cm)\n0,0,95,0\n2,100,90,250\n",
        "time,x,z\ns,m,mm\n0,0,0\n2,1,2500\n"};
    const char *clean = "time,x,z\n0,0,0\n2,1,2.5\n";
    const char *on_a_map = "time,x,z\n0,500000,5400000\n2,500001,5400002.5\n";
    const char *in_degrees = "time,x,z,yaw (in degrees)\n0,0,0,0\n2,1,2.5,45\n";
    assert_read_as(clean, routes, sizeof routes / sizeof *routes, "");
    assert_read_as(clean, &on_a_map, 1, "place it at x 500000, z 5400000");
    assert_read_as("time,x,z,yaw\n0,0,0,0\n2,1,2.5,0.78539816339744831\n", &in_degrees, 1, "");
}

TEST(a_route_that_outruns_the_clips_for_a_moment_gets_a_notice) {
    command_scratch();
    put_file("dash.csv", "time,x,z\n0,0,0\n2,0,2.8\n2.1,0,4.8\n12,0,14\n");
    assert_exit(DRIVE("dash.csv", "dash.glb"), 0, "before it rejoins");
    load("dash.glb");
    assert_true(hips_off(12, 0, 14) < 0.3);
    forget();
}

TEST(clips_that_stand_cannot_follow_a_route) {
    command_scratch();
    put_file("step.csv", "time,x,z\n0,0,0\n1,0,0.7\n");
    assert_exit(GAIT("drive", HERO_FILE, "--clip", "idle", "--path", "step.csv", "-o", "step.glb"),
                1, "none of the clips travels");
}

static const char STICK[] = "time,x,z\n0,0,0\n1,-1.4,0\n4,0,0\n6,0,0\n";

/* The springs delay a start and a stop alike, so three seconds at 1.4 cover nearly 4.2. */
TEST(a_stick_is_held_from_row_to_row_in_every_style) {
    static const char *const styles[] = {"blend", "distance", "matching"};
    command_scratch();
    put_file("stick.csv", STICK);
    for (int i = 0; i < 3; i++) {
        assert_contains(OUTPUT_OF("drive", HERO_FILE, WALKS, "--stick", "stick.csv", "--style",
                                  styles[i], "-o", "stick.glb"),
                        styles[i]);
        load("stick.glb");
        assert_near(gait_clip_to(gait_pack_clip(pack, 0)), 6, 1e-5);
        assert_true(hips_off(1, 0, 0) < 0.03 && hips_off(6, -4.2, 0) < 0.35);
        assert_near(joint_at(HERO_HIPS, 4).m[12] - joint_at(HERO_HIPS, 3).m[12], -1.4, 0.02);
        assert_near(shoulders_yaw(6), -PI / 2, DEGREES(5));
    }
    forget();
}

TEST(a_stick_with_a_yaw_strafes) {
    command_scratch();
    put_file("stick.csv", "time,x,z,yaw (deg)\n0,0,1,90\n3,0,1,90\n");
    OUTPUT_OF("drive", HERO_FILE, WALKS, "--stick", "stick.csv", "-o", "stick.glb");
    load("stick.glb");
    assert_near(joint_at(HERO_HIPS, 3).m[14] - joint_at(HERO_HIPS, 1).m[14], 2, 0.1);
    assert_near(shoulders_yaw(2), PI / 2, DEGREES(15));
    forget();
}

TEST(a_bad_stick_is_refused) {
    static const char *const cases[][2] = {{"time,x,z\n0,0,1\n", "ends at its last row"},
                                           {"time,vx,vz\n0,0,1\n1,0,1\n", "a velocity"},
                                           {"time,x,z\n0,0,140\n1,0,0\n", "in the clips' units"}};
    command_scratch();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_file("bad.csv", cases[i][0]);
        assert_exit(
            GAIT("drive", HERO_FILE, "--clip", "walk", "--stick", "bad.csv", "-o", "bad.glb"), 1,
            cases[i][1]);
    }
    assert_exit(GAIT("drive", HERO_FILE, "-o", "bad.glb"), 2, "either");
    assert_exit(
        GAIT("drive", HERO_FILE, "--stick", "bad.csv", "--path", "bad.csv", "-o", "bad.glb"), 2,
        "either");
}

TEST(a_config_overrules_the_cast_that_pack_prints) {
    command_scratch();
    put_file("roles.json", "{\"version\": 1, \"clips\": [{\"clip\": \"run\", \"role\": \"none\"},"
                           " {\"clip\": \"stop\", \"role\": \"travel\"}]}");
    const char *printed =
        OUTPUT_OF("pack", HERO_FILE, WALKS, "--cast", "--config", "roles.json", "-o", "roles.gait");
    const char *cast = strstr(printed, "role ");
    assert_non_null(cast);
    assert_contains(cast, "travel (config)  stop");
    assert_contains(cast, "none             run");
    assert_null(strstr(strstr(cast, " run ") + 2, " run "));
}

static command_run pack_with(const char *config) {
    command_scratch();
    put_file("match.json", config);
    return GAIT("pack", HERO_FILE, WALKS, "--match", "--config", "match.json", "-o", "match.gait");
}

TEST(a_config_gives_features_tags_rates_and_spaces) {
    command_run run = pack_with(
        "{\"version\": 1, \"defaults\": {\"mirror\": false}, \"match\": {\"posesPerSecond\": 10,"
        " \"features\": [{\"kind\": \"trajectory3d\", \"times\": [-0.2, 0.5]}, {\"kind\": "
        "\"boneHeight\", \"joint\": \"#5\", \"name\": \"head\"}],"
        " \"spaces\": [{\"steps\": 2, \"points\": [{\"clip\": \"walk\", \"x\": 0}, {\"clip\": "
        "\"arc_left\", \"x\": 1}]}]},"
        " \"clips\": [{\"clip\": \"[rs]*\", \"matchSkip\": true}, {\"clip\": \"walk\", "
        "\"matchRate\": [1, 2]},"
        " {\"clip\": \"idle\", \"tags\": [{\"name\": \"yawn\", \"range\": [1, 2]}]}]}");
    assert_exit(run, 0, "");
    assert_contains(run.out,
                    "92 poses of 11 values"); /* 31 + 11 + 6 + 11, and three blends of 11 */
    size_t size;
    const char *bytes = file_bytes("match.gait", &size);
    assert_ok(gait_pack_load(bytes, size, NULL, &pack, &failure));
    const gait_database *database = gait_pack_database(pack, 0);
    assert_string_equal(gait_database_feature_name(database, 1), "head");
    assert_true(gait_database_has_tag(database, 15, "yawn") &&
                !gait_database_has_tag(database, 5, "yawn"));
    forget();
}

TEST(a_bad_match_config_is_refused_by_its_key) {
    static const char *const cases[][2] = {
        {"\"match\": {\"balanse\": 1}", "match.balanse: unknown key"},
        {"\"match\": {\"features\": [{\"weight\": 1}]}", "match.features[0].kind: missing"},
        {"\"match\": {\"features\": [{\"kind\": \"boneAxis\"}]}",
         "match.features[0]: joint: missing"},
        {"\"match\": {\"features\": [{\"kind\": \"boneAxis\", \"joint\": \"Tail\"}]}",
         "match.features[0]: "},
        {"\"match\": {\"mirrorPairs\": [{\"left\": \"#9\", \"right\": \"#22\"}]}",
         "cannot be a mirror pair"},
        {"\"defaults\": {\"tags\": {\"kind\": \"doNotUse\"}}", "can be searched"},
        {"\"defaults\": {\"tags\": [{\"cost\": 2, \"range\": [8, 9]}]}", "covers none of clip"},
        {"\"defaults\": {\"matchAfter\": \"wlak\"}", "matchAfter"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char config[256];
        snprintf(config, sizeof config, "{\"version\": 1, %s}", cases[i][0]);
        assert_exit(pack_with(config), 1, cases[i][1]);
    }
}

RUN(CASE(it_follows_a_circle_from_its_first_point_with_planted_feet),
    CASE(a_yaw_column_strafes_and_a_route_may_stand),
    CASE(clips_that_never_turn_follow_a_route_there_and_back),
    CASE(a_yaw_that_no_clip_has_is_kept_by_warping),
    CASE(a_route_from_a_spreadsheet_reads_like_a_clean_one),
    CASE(a_bad_route_is_refused_by_its_line),
    CASE(other_headings_units_and_origins_give_the_same_clip),
    CASE(a_route_that_outruns_the_clips_for_a_moment_gets_a_notice),
    CASE(clips_that_stand_cannot_follow_a_route),
    CASE(a_stick_is_held_from_row_to_row_in_every_style), CASE(a_stick_with_a_yaw_strafes),
    CASE(a_bad_stick_is_refused), CASE(a_config_overrules_the_cast_that_pack_prints),
    CASE(a_config_gives_features_tags_rates_and_spaces),
    CASE(a_bad_match_config_is_refused_by_its_key))
