// The parts of the runtime that build on a pack: masks, snapshots, warps, IK, databases, machines.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { convert } from '../../bindings/js/src/convert/index.ts';
import { Character, Database, Graph, init, Legs, Mask } from '../../bindings/js/src/index.ts';
import { Matcher, Mirror, Pack, Pose, Scene } from '../../bindings/js/src/index.ts';
import { HERO } from './models.ts';
import { assertNear } from './support.ts';

const DT = 1 / 60;
const WALK_SPEED = 1.4; // The demo character is made so.
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };

await init();
const graphFile = { version: 1, root: { clip: 'walk' } };
const { outputs } = await convert({
  kind: 'pack',
  inputs: [{ name: 'hero.glb', bytes: readFileSync(HERO) }],
  options: { clip: ['idle', 'walk', 'run', 'arc_left'] },
  graph: graphFile,
});
const pack = Pack.load(outputs[0]?.bytes ?? assert.fail());
const { skeleton } = pack;
const pose = new Pose(skeleton);

function play(hero: Character, seconds: number): void {
  for (let frame = 0; frame < Math.round(seconds / DT); frame++) hero.tick(DT);
}
const positionOf = (joint: number) => new Vector3().fromArray(pose.matrices(), 16 * joint + 12);
const rotationOf = (name: string) =>
  pose
    .joints()
    .subarray(10 * skeleton.joint(name) + 3)
    .slice(0, 4);

test('a mask confines a layer, and outlives its handle', () => {
  const mask = new Mask(skeleton).setBranch('LeftArm');
  const graph = new Graph();
  const layer = { node: graph.player(pack.clip('run')), join: 'over', mask } as const;
  const hero = new Character(graph.finish(graph.blend([graph.player(pack.clip('walk')), layer])));
  mask.free();
  play(hero, 0.25);
  assertNear(hero.place.position.z, 0.25 * WALK_SPEED, 0.03);
  for (const [joint, clip] of [
    ['LeftForearm', 'run'],
    ['RightForearm', 'walk'],
  ] as const) {
    hero.pose(pose);
    const layered = rotationOf(joint);
    pose.sample(pack.clip(clip), 0.25);
    rotationOf(joint).forEach((number, i) => {
      assertNear(layered[i], number, 1e-4);
    });
  }
  assert.throws(() => new Graph().blend([], { normalize: true } as object), /"normalize"/);
  assert.throws(
    () => new Graph().player(pack.clip('run'), { axes: { w: 'keep' } as object }),
    /"w"/,
  );
});

test("a pack's graph plays, and a snapshot goes back", () => {
  const hero = new Character(new Graph(Pack.load(pack.save())));
  play(hero, 1);
  const snapshot = hero.snapshot();
  play(hero, 1);
  const { place } = hero;
  assertNear(place.position.z, 2 * WALK_SPEED, 0.02);
  hero.restore(snapshot);
  play(hero, 1);
  assert.deepEqual(hero.place, place);
  assert.throws(() => {
    hero.restore(snapshot.subarray(1));
  });
});

test('a motion warp arrives at its target', () => {
  const graph = new Graph();
  const player = graph.player(pack.clip('walk'), { wrap: 'once' });
  const warp = graph.motionWarp(player);
  const hero = new Character(graph.finish(player));
  const position = new Vector3(0.3, 0, 1.8);
  hero.setTarget(warp, { position, rotation: UNTURNED });
  play(hero, 1.1);
  assertNear(position.distanceTo(hero.place.position), 0, 1e-6);
});

test('IK puts an ankle and a hand where they are told', () => {
  pose.sample(pack.clip('idle'), 0);
  const legs = new Legs(skeleton, pack.clips);
  const step = positionOf(legs.foot(0)).add({ x: 0, y: 0.2, z: 0.1 });
  legs.reach(pose, 0, step);
  assertNear(positionOf(legs.foot(0)).distanceTo(step), 0, 1e-3);
  const hand = skeleton.joint('LeftHand');
  const handle = positionOf(skeleton.joint('LeftArm')).add({ x: 0, y: 0, z: 0.3 });
  pose.reach({ hand }, handle);
  assertNear(positionOf(hand).distanceTo(handle), 0, 1e-3);
});

test('a mirrored arc turns the other way', () => {
  assertNear(new Mirror(skeleton).clip(pack.clip('arc_left')).delta().yaw, -Math.PI / 4, 0.01);
});

test('a database is built, and matches', () => {
  const walk = { clip: pack.clip('walk'), tags: [{ name: 'calm' }] };
  const features = [{ kind: 'trajectory 2d', times: [0.3, 0.6] }] as const;
  const database = Database.build(pack, { clips: [walk, pack.clip('idle')], features });
  assert.equal(database.report().values, 2 * 4);
  assert.deepEqual(database.tags(0), ['calm']);
  const graph = new Graph();
  const node = graph.matching(database);
  const hero = new Character(graph.finish(node));
  new Matcher(hero, node).setStick({ x: 0, y: 0, z: 1 });
  play(hero, 3);
  assertNear(hero.realVelocity.z, WALK_SPEED, 0.2);
});

test('a parameter drives a state machine', () => {
  const graph = new Graph();
  graph.parameter('go', { kind: 'boolean' });
  const idle = graph.player(pack.clip('idle'));
  const walk = graph.name(graph.player(pack.clip('walk')), 'walking');
  const machine = graph.machine([idle, { node: walk, mode: 'translate' }]);
  graph.transition('any', walk, { when: 'go', transition: 'inertialize' });
  const hero = new Character(graph.finish(machine));
  play(hero, 0.5);
  assert.equal(hero.state(machine), idle);
  hero.set('go');
  play(hero, 0.5);
  assert.equal(hero.state(machine), graph.node('walking'));
  assert.match(hero.explain(), /walking/);
  assert.deepEqual(
    graph.parameters().map(({ name }) => name),
    ['go'],
  );
  assert.throws(() => {
    hero.set('og');
  }, /og/);
});

test('a curve is sampled with the pose', () => {
  const scene = new Scene([{ name: 'body', translation: [0, 1, 0] }]);
  const bob = {
    node: 0,
    property: 'translation',
    times: [0, 1],
    values: [0, 1, 0, 0, 1, 0],
  } as const;
  const animation = scene.addAnimation('glow', [bob]);
  scene.setCurve(animation, 'heat', [0, 1], [0, 2]);
  const made = Pack.of(scene);
  const sampled = new Pose(made.skeleton);
  sampled.sample(made.addClip(scene, animation), 0.25);
  assertNear(sampled.curve(made.skeleton.curve('heat')), 0.5, 1e-3);
  assert.deepEqual(made.skeleton.curves(), [{ name: 'heat', joint: -1, target: -1 }]);
});
