// The parts for hosts that bring their own poses or state machine, against closed forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { Character, Curve, Database, deltaMatrix, FootLocks } from '../../bindings/js/src/index.ts';
import { Graph, init, leash, Matcher, Mix, Motion, Mover } from '../../bindings/js/src/index.ts';
import { Pack, Player, Pose, predict, Rig, Search } from '../../bindings/js/src/index.ts';
import { Crowd } from '../../bindings/js/src/index.ts';
import { SpaceConverter, Tracker, Trajectory, Warp } from '../../bindings/js/src/index.ts';
import { ModelScene } from '../../bindings/js/src/three/scene.ts';
import { loadGlb } from './models.ts';
import { assertNear } from './support.ts';

const DT = 1 / 60;
const WALK_SPEED = 1.4; // The demo character is made so.
const ZERO = { x: 0, y: 0, z: 0 };
const STILL = { ...ZERO, yaw: 0 };

await init();
const gltf = await loadGlb();
const scene = new ModelScene(gltf.scene);
const pack = Pack.of(scene);
for (const clip of gltf.animations.filter(({ name }) => /^(idle|walk|run|stop)$/.test(name)))
  pack.addClip(scene, scene.addClip(clip));
const { skeleton } = pack;
const walk = pack.clip('walk');

/** 2 units along +Z in a second. */
const KEYS = [
  { time: 0, ...STILL },
  { time: 1, ...STILL, z: 2 },
];
const straight = new Motion(KEYS);

function play(hero: Character, seconds: number): void {
  for (let frame = 0; frame < Math.round(seconds / DT); frame++) hero.tick(DT);
}

test('a motion is sampled, played, warped and leashed', () => {
  assert.deepEqual(straight.keys(), KEYS);
  assert.equal(straight.at(0.25).z, 0.5);
  assertNear(straight.velocity(0.5).z, 2, 1e-9);
  assertNear(walk.motion()?.delta().z, WALK_SPEED, 0.02);
  assertNear(walk.path().at(walk.to).z - walk.path().at(walk.from).z, WALK_SPEED, 0.02);

  const player = new Player(straight, { from: 0.5, speed: 2 });
  assertNear(player.advance(1.125).z, 4.5, 1e-9);
  assert.deepEqual([player.state.time, player.state.laps], [0.75, 4]);
  assertNear(player.seek(0.5).z, -0.5, 1e-9);
  player.configure({ speed: -1 });
  assert.ok(player.reversing);

  const warped = new Warp(straight).delta(0, 1, straight.delta(), { ...STILL, x: 1, z: 3 });
  assertNear(warped.x, 1, 1e-9);
  assertNear(leash({ ...STILL, z: 5 }, STILL, 2, 1).z, 2, 1e-9);
  assert.deepEqual(deltaMatrix({ ...STILL, x: 7 }).slice(12), [7, 0, 0, 1]);
});

test('a mover moves in the host’s space, and goes back to a snapshot', () => {
  const space = { up: { ...ZERO, z: 1 }, forward: { ...ZERO, x: 1 }, unit: 100 };
  const mover = new Mover({ space });
  const snapshot = mover.snapshot();
  mover.feed(straight.delta(), 1);
  mover.move(1);
  assertNear(mover.place.position.x, 200, 1e-9);
  assertNear(mover.matrix()[12], 200, 1e-4);
  mover.restore(snapshot);
  assert.equal(mover.place.position.x, 0);

  assertNear(new SpaceConverter(space).point({ ...ZERO, y: 1 }).z, 100, 1e-9);
  assertNear(new SpaceConverter(space, 'from host').point({ ...ZERO, x: 100 }).z, 1, 1e-9);
});

test('distance curves come from keys, motions and packs', () => {
  const keys = { times: [0, 2], distances: [4, 0] };
  const curve = new Curve(keys);
  assert.deepEqual(curve.keys(), keys);
  assertNear(curve.startTime(0.5), 1.5, 1e-9);
  assertNear(new Curve(straight, 1).distance(0.25), 1.5, 1e-6);
  pack.addCurve(walk, 'mine', curve);
  assertNear(Curve.stored(pack, walk, 'mine').distance(1), 2, 1e-6);
  assert.throws(() => Curve.stored(pack, walk, 'yours'), /mine/);
});

test('a jump is predicted, and a tracker goes back to a snapshot', () => {
  const body = { velocity: { ...ZERO, y: 10 }, grounded: false };
  const { distance, seconds } = predict('apex', { gravity: 10 }, body);
  assertNear(distance, 5, 1e-9);
  assertNear(seconds, 1, 1e-9);

  const tracker = new Tracker();
  const snapshot = tracker.snapshot();
  tracker.trigger('stop');
  assert.notDeepEqual(tracker.snapshot(), snapshot);
  tracker.restore(snapshot);
  assert.equal(tracker.update({}, {}).action, 'none');
});

test('a trajectory passes through its waypoints', () => {
  const trajectory = new Trajectory();
  const mover = new Mover();
  trajectory.setWaypoints([
    { time: 0, position: ZERO },
    { time: 1, position: { ...ZERO, x: 3 } },
  ]);
  assertNear(trajectory.at(mover, 1).x, 3, 1e-6);
  trajectory.free();
  assert.throws(() => trajectory.at(mover, 1), /freed/);
});

test('a mix nests, and takes a motion of the host’s', () => {
  const tick = { timeBefore: 0, time: 0.5 };
  const nested = { weight: 0.5, steps: [{ motion: straight, ...tick }] };
  assertNear(new Mix(4).set([nested]).root().z, 0.5, 1e-9);
});

test('skinning matrices of the rest pose are the identity', () => {
  const pose = new Pose(skeleton);
  pose.sample(walk, 0.3);
  pose.reset();
  pose.skinning().forEach((number, i) => {
    assertNear(number, (i % 16) % 5 === 0 ? 1 : 0, 1e-4);
  });
  const hips = gltf.scene.getObjectByName('Hips') ?? assert.fail();
  assertNear(hips.position.distanceTo(skeleton.rest('Hips').translation), 0, 1e-6);
});

test('a rig names its parts, and a character’s foot can be held', () => {
  const rig = new Rig(skeleton, pack.clips);
  const hand = skeleton.joint('LeftHand');
  assert.deepEqual([rig.part(hand), rig.side(hand)], ['hand', 'left']);
  assert.equal(rig.twin(hand), skeleton.joint('RightHand'));
  const legs = rig.legs ?? assert.fail();
  assert.deepEqual(
    legs.joints(0).map((joint) => rig.part(joint)),
    ['thigh', 'shin'],
  );
  assert.equal(legs.plantedAt(pack.clip('idle'), 0.5), 0b11);

  const graph = new Graph();
  const node = graph.footLock(legs);
  const hero = new Character(graph.finish(graph.player(pack.clip('idle'))));
  const locks = new FootLocks(legs, hero, node);
  locks.hold(0, 'released');
  play(hero, 0.1);
  hero.pose(new Pose(skeleton));
  assert.equal(locks.locked, 0b10);
});

test('a crowd has levels of detail, and stands on the ground', () => {
  const graph = new Graph();
  graph.footLock(new Rig(skeleton, pack.clips).legs ?? assert.fail());
  graph.finish(graph.player(pack.clip('idle')));
  const crowd = new Crowd(skeleton, [new Character(graph), new Character(graph)]);
  const heightOf = (matrices: Float32Array, character: number, joint: string) =>
    matrices[16 * (character * crowd.matrixCount + skeleton.joint(joint)) + 13] ?? NaN;
  const rest = new Pose(skeleton).matrices();
  const ground = ({ x, z }: typeof ZERO) => ({
    point: { x, y: 0.1, z },
    normal: { ...ZERO, y: 1 },
  });
  for (let frame = 0; frame < 60; frame++) crowd.update(DT, { ground });
  const raised = heightOf(crowd.update(DT, { ground }), 0, 'LeftFoot');
  assertNear(raised, heightOf(rest, 0, 'LeftFoot') + 0.1, 0.02);

  const running = new Graph();
  running.finish(running.player(pack.clip('run')));
  const runners = new Crowd(skeleton, [new Character(running), new Character(running)]);
  const matrices = runners.update(DT, { detail: [skeleton.jointCount, 1] });
  const fromShoulder = (from: Float32Array, character: number) =>
    heightOf(from, character, 'LeftHand') - heightOf(from, character, 'LeftArm');
  const bend = Math.abs(fromShoulder(matrices, 0) - fromShoulder(rest, 0));
  assert.ok(bend > 0.05, `a running arm is only ${bend} from rest`);
  assertNear(fromShoulder(matrices, 1), fromShoulder(rest, 0), 0.02);
});

test('traits confine a search, and a matcher follows a path', () => {
  const hurried = { clip: pack.clip('run'), tags: [{ kind: 'trait', name: 'hurry' }] } as const;
  const database = Database.build(pack, { clips: [pack.clip('idle'), walk, hurried] });
  assertNear(database.coverage([3, Infinity]), pack.clip('run').duration, 0.1);
  const graph = new Graph();
  const node = graph.matching(database);
  const hero = new Character(graph.finish(node));
  const matcher = new Matcher(hero, node);
  const goal = new Vector3(0, 0, 3);
  matcher.setPath([ZERO, goal]);
  play(hero, 5);
  assertNear(goal.distanceTo(hero.place.position), 0, 0.5);
  matcher.search.setTraits(['hurry']);
  play(hero, 0.5);
  assert.equal(database.source(matcher.match().pose)?.clip.name, 'run');
});

test('a picker starts in the clip that fits the pose', () => {
  const database = Database.build(pack, { clips: [pack.clip('idle'), walk] });
  const graph = new Graph();
  const node = graph.picker(database);
  const hero = new Character(graph.finish(node));
  const search = new Search(hero, node);
  const pose = new Pose(skeleton);
  pose.sample(walk, 0.5);
  search.setPoseSnapshot(pose);
  hero.tick(DT);
  const { clip, time } = database.source(search.match().pose) ?? assert.fail();
  assert.equal(clip, walk);
  assertNear(time, 0.5, 0.1);
});

test('a scene gives its motion and footfalls, and edits its list of animations', () => {
  const animation = scene.animationNames().indexOf('walk');
  assertNear(scene.motion(animation)?.delta().z, WALK_SPEED, 0.02);
  assert.equal(new Set(scene.footfalls(animation).map(({ joint }) => joint)).size, 2);
  scene.renameAnimation(animation, 'stroll');
  scene.removeAnimation(0);
  assert.deepEqual(scene.animationNames(), ['stroll', 'run', 'stop']);
});
