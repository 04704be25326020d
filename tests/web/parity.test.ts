// The package reaches all of the C API: each public function is called, or has a stated stand-in.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SIGNATURES } from '../../bindings/js/src/native/generated.ts';

/** What JavaScript has in the place of the functions that the package does not call. */
const STAND_INS: Record<string, RegExp> = {
  'options are objects': /_init$/,
  'convert reads and writes files':
    /^gait_(draft_|file_|is_sidecar|job_|scene_(load|save|merge|notice))/,
  'the job bake': /^gait_(bake|scene_find_cycle|scene_measure_slide)/,
  'the job drive': /^gait_record$/,
  "a job's graph": /^gait_graph_parse$/,
  "the command's own text": /^gait_text_/,
  'Scene.motion and Scene.extract': /^gait_(analysis_(offset|turn)|extract_root)$/,
  "the host's own nodes, and Scene.animationNames": /^gait_scene_(node_|find_)/,
  'Graph.blend': /^gait_character_of_clips$/,
  'Character.pose': /^gait_character_pose$/,
  'Pack.of and Pack.addClip': /^gait_pack_build$/,
  'Pack.skeleton': /^gait_clip_skeleton$/,
  'Database.tags': /^gait_database_has_tag$/,
  'Pose.joints and Pose.setJoints': /^gait_pose_(set_)?joint$/,
  'Pose.skinning, whose matrices are 4x4': /^gait_pose_skinning_3x4$/,
  'enums are strings': /^gait_role_name$/,
};

const publicFunctions = readdirSync('include/gait').flatMap((header) => {
  const text = readFileSync(`include/gait/${header}`, 'utf8');
  return [...text.matchAll(/^GAIT_API [^;(]*\b(gait_\w+)\(/gm)].map(([, name = '']) => name);
});

test('every public function is bound, or has a stand-in', () => {
  assert.ok(publicFunctions.includes('gait_character_tick'));
  const unbound = publicFunctions.filter((name) => !(name in SIGNATURES));
  const patterns = Object.values(STAND_INS);
  const lacking = unbound.filter((name) => !patterns.some((pattern) => pattern.test(name)));
  assert.deepEqual(lacking, [], 'call these from bindings/js/src, or list their stand-ins');
});
