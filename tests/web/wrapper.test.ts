// The JavaScript API. The demo character's walk was made to go 1.4 m a second, and its run 4.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import type { Object3D } from 'three';
import { Character, compose, Crowd, Curve, Database, Graph } from '../../bindings/js/src/index.ts';
import {
  init,
  Matcher,
  memorySize,
  Mix,
  Pack,
  Pose,
  Rig,
  Scene,
} from '../../bindings/js/src/index.ts';
import type { Clip } from '../../bindings/js/src/index.ts';
import { ModelScene } from '../../bindings/js/src/three/scene.ts';
import { gait } from './browser.ts';
import { HERO, loadGlb } from './models.ts';
import { assertNear, scratch } from './support.ts';

assert.throws(() => new Mix(1), /await init/);
await init();
gait('pack', HERO, '--match', '-o', scratch('hero.gait'));
const bytes = readFileSync(scratch('hero.gait'));

function walker(pack: Pack, name = 'walk'): Character {
  const graph = new Graph();
  const character = new Character(graph.finish(graph.player(pack.clip(name))));
  graph.free();
  return character;
}

test('keys from arrays give travel, and a clip that plays in place', () => {
  const scene = new Scene([{ name: 'hips', translation: [0, 1, 0] }, { parent: 0 }]);
  const keys = { times: [0, 2], values: [0, 1, 0, 0, 1, 3] };
  const glide = scene.addAnimation('glide', [{ node: 0, property: 'translation', ...keys }]);
  const { inPlace, summary } = scene.extract(glide, { height: 2 });
  assert.equal(summary.source, 'root');
  assertNear(summary.averageSpeed, 1.5, 1e-6);
  const kept = scene.track(inPlace, 0, 'translation')?.values;
  assertNear(kept?.[kept.length - 1], 0, 1e-6);
});

test('eight laps of an arc of 45 degrees come full circle', () => {
  const arc = Pack.load(bytes).clip('arc_left');
  const half = arc.delta(0, 4);
  assertNear(half.x, (2 * 1.4) / (Math.PI / 4), 0.02);
  const whole = compose(half, half);
  assertNear(Math.hypot(whole.x, whole.z), 0, 1e-3);
  assertNear(whole.yaw, 2 * Math.PI, 1e-3);
});

test('it takes the same path as the command', () => {
  const csv = gait(
    'trace',
    scratch('hero.gait'),
    '--clip',
    'arc_left',
    '--seconds',
    '2',
    '--rate',
    '4',
  );
  const character = walker(Pack.load(bytes), 'arc_left');
  for (let i = 0; i < 8; i++) character.tick(0.25);
  const [, x = NaN, , z = NaN] = csv.trim().split('\n').at(-1)?.split(',').map(Number) ?? [];
  assertNear(character.place.position.x, x, 1e-8); // the digits of the CSV
  assertNear(character.place.position.z, z, 1e-8);
});

test('it compiles clips to the same bits as the command', async () => {
  const { scene: model, parser, animations } = await loadGlb();
  const scene = new ModelScene(model, (await parser.getDependencies('node')) as Object3D[]);
  const indices = animations.map((clip) => scene.addClip(clip));
  const ours = Pack.of(scene);
  const theirs = Pack.load(bytes);
  const poseOf = (pack: Pack, clip: Clip) => {
    const pose = new Pose(pack.skeleton);
    pose.sample(clip, 0.37);
    return pose.matrices();
  };
  for (const name of ['arc_left', 'plant', 'run_in_place']) {
    const clip = ours.addClip(scene, indices[animations.findIndex((a) => a.name === name)] ?? -1);
    assert.deepEqual(clip.delta(), theirs.clip(name).delta());
    assert.deepEqual(clip.footfalls(), theirs.clip(name).footfalls());
    assert.deepEqual(poseOf(ours, clip), poseOf(theirs, theirs.clip(name)));
  }
});

test('physics decides in accel mode, and what it throws comes out of the tick', () => {
  const character = walker(Pack.load(bytes));
  character.mode = 'accel';
  character.tick(0);
  character.tick(1, ({ offset }) => ({ ...offset, z: Math.min(offset.z, 0.5) }));
  assertNear(character.place.position.z, 0.5, 1e-9);
  const rightFoot = character.events().find(({ kind, time }) => kind === 'plant' && time > 0.1);
  assertNear(rightFoot?.time, 0.5, 0.05);

  // This would overflow the C stack if an exception left it without unwinding.
  for (let i = 0; i < 2000; i++)
    assert.throws(() => {
      character.tick(0.01, () => assert.fail('from physics'));
    }, /from physics/);
  assert.throws(() => {
    character.tick(0.01, ({ offset }) => (character.free(), offset));
  }, /inside a callback/);
  assertNear(character.place.position.z, 0.5, 1e-9);
});

test('a stop is found, and motion matching follows the stick', () => {
  const pack = Pack.load(bytes);
  const curve = new Curve(pack.clip('stop'), 'stop');
  assertNear(curve.distance(0), 1.4 * 0.7 + (1.4 * 0.8) / 2, 0.03);

  const graph = new Graph();
  const node = graph.matching(Database.in(pack) as Database);
  const matcher = new Matcher(new Character(graph.finish(node)), node);
  matcher.configure({ speed: 1.4 });
  matcher.setStick({ x: 1, y: 0, z: 0 });
  for (let i = 0; i < 300; i++) matcher.character.tick(1 / 60);
  assertNear(matcher.character.realVelocity.x, 1.4, 0.3);
});

test('a rig and a database know which way the character faces', () => {
  const pack = Pack.load(bytes);
  const rig = new Rig(pack.skeleton, pack.clips);
  assert.match(pack.skeleton.names[rig.hips] ?? '', /hips/i);
  assert.deepEqual([rig.facing, rig.floor, rig.legs?.count], [0, 0, 2]);
  assert.equal(Database.in(pack)?.facing, 0);
  rig.free();
  assert.throws(() => rig.legs?.count, /freed/);
});

test('failures are errors that say what is wrong', () => {
  const pack = Pack.load(bytes);
  assert.throws(() => pack.clip('wälk'), { code: 'not found', message: /"wälk".*"walk"/ });
  assert.throws(() => Pack.load(bytes.subarray(0, 1000)), { code: 'data', message: /1000/ });
  const graph = new Graph();
  assert.throws(() => graph.player(pack.clip('walk'), { sped: 2 } as object), /no option "sped"/);
  assert.throws(() => graph.player(pack.clip('walk'), { wrap: 'x' } as object), /none of: loop/);
  for (const mask of [3, [1, 0]])
    assert.throws(() => graph.blend([{ node: 0, ...({ mask } as object) }]), TypeError);
  assert.throws(() => graph.blendSpace(1, [], { maxRate: 0.25 }), { code: 'argument' });
  const track = { node: 0, property: 'rotation', times: [0, 1], values: [0, 0, 0, 1] } as const;
  assert.throws(() => new Scene([{}]).addAnimation('cut', [track]), /should have 8/);
});

test('a freed object throws, and those made from it go on working', () => {
  const pack = Pack.load(bytes);
  const walk = pack.clip('walk');
  const character = walker(pack);
  const pose = new Pose(pack.skeleton);
  const mix = new Mix(1).set([{ clip: pack.clip('run'), timeBefore: 0, time: 0.7 }]);
  character.pose(pose);
  const before = pose.matrices();
  pack.free();
  pack.free();
  assert.throws(() => walk.delta(), /Pack has been freed/);

  // This would overwrite the pack's memory if that had been freed.
  assert.throws(() => Pack.load(new Uint8Array(bytes.length).fill(255)));
  character.pose(pose);
  assert.deepEqual(pose.matrices(), before);
  assertNear(mix.root().z, 2.8, 0.01);
  character.free();
  assert.throws(() => character.place, /Character has been freed/);
});

test('memory that is freed is used again', () => {
  const round = () => {
    const pack = Pack.load(bytes);
    const character = walker(pack);
    const crowd = new Crowd(pack.skeleton, [character]);
    for (const each of [pack, character, crowd]) each.free();
  };
  round();
  const size = memorySize();
  for (let i = 0; i < (2 * size) / bytes.length; i++) round();
  assert.equal(memorySize(), size);
});

test('a crowd in the 3x4 layout gives the first three rows', () => {
  const pack = Pack.load(bytes);
  const columns = new Crowd(pack.skeleton, [walker(pack)]).update(0.1).slice();
  const rows = new Crowd(pack.skeleton, [walker(pack)], { layout: '3x4' }).update(0.1);
  assert.equal(rows.length, (columns.length * 3) / 4);
  for (const [index, value] of rows.entries()) {
    const [matrix, row, column] = [Math.floor(index / 12), Math.floor(index / 4) % 3, index % 4];
    assert.equal(value, columns[16 * matrix + 4 * column + row]);
  }
});

test('a crowd agrees with its characters, while memory grows', () => {
  const pack = Pack.load(bytes);
  const characters = [walker(pack), walker(pack, 'run')];
  const crowd = new Crowd(pack.skeleton, characters, { inWorld: false });
  const stale = crowd.update(0.1);
  assert.throws(() => Pack.load(new Uint8Array(2 * memorySize())));
  assert.equal(stale.length, 0);

  const matrices = crowd.update(0.1).slice(crowd.matrixCount * 16);
  const pose = new Pose(pack.skeleton);
  characters[1]?.pose(pose);
  assert.deepEqual(matrices, pose.matrices());
  assertNear(characters[1]?.place.position.z, 0.8, 0.01);
});
