// The controller in JavaScript: the class, and the adapters for three.js and Babylon.js.
import '@babylonjs/core/Animations/animatable.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Vector3, type Mesh } from 'three';
import { control as controlInBabylon } from '../../bindings/js/src/babylon/index.ts';
import { Character, Controller, init, Pack } from '../../bindings/js/src/index.ts';
import type { ModelController, Vector } from '../../bindings/js/src/index.ts';
import { control } from '../../bindings/js/src/three/index.ts';
import { gait } from './browser.ts';
import { editedHero, HERO, loadGlb } from './models.ts';
import { assertNear, scratch } from './support.ts';

const DT = 1 / 60;
const WALK_SPEED = 1.4; // The demo character is made so.

await init();
gait('pack', HERO, '-o', scratch('hero.gait'));
const loadPack = () => Pack.load(readFileSync(scratch('hero.gait')));

test('a controller casts clips, obeys roles and follows a path', () => {
  const pack = loadPack();
  pack.setRole(pack.clip('run'), 'none');
  const controller = new Controller(pack, { lockFeet: false, style: 'blend' });
  const cast = controller.cast().map(({ clip, role }) => `${clip.name} ${role}`);
  assert.ok(cast.includes('walk cycle') && cast.includes('idle idle'));
  assert.ok(!cast.includes('run cycle'));
  assertNear(controller.walkSpeed, WALK_SPEED, 0.02);

  const hero = new Character(controller);
  for (const each of [pack, controller]) each.free();
  const path = [new Vector3(0, 0, 3), new Vector3(-3, 0, 3)];
  let next = 0;
  for (let frame = 0; frame < 8 / DT; frame++) {
    next = hero.follow(path, WALK_SPEED, next);
    hero.tick(DT);
  }
  assert.equal(next, path.length);
  assertNear(path[1]?.distanceTo(hero.place.position), 0, 0.1);
  const { role, clipName, airborne } = hero.locomotion();
  assert.deepEqual([role, clipName, airborne], ['idle', 'idle', false]);
  assert.throws(() => new Controller(loadPack(), { respons: 1 } as object), /"respons"/);
});

/** Steers along +X, and checks what the engine itself says of the joints in the world. */
function assertWalks(hero: ModelController, size: number, world: (joint: string) => Vector): void {
  const at = (joint: string) => new Vector3().copy(world(joint));
  const speed = WALK_SPEED * size;
  assertNear(hero.walkSpeed, speed, 0.02 * size);
  hero.steer({ x: speed, y: 0, z: 0 });
  for (let frame = 0; frame < 3 / DT; frame++) hero.update(DT);
  const start = at('Head');
  let stillFrames = 0;
  let steps = 0;
  for (let frame = 0; frame < 2 / DT; frame++) {
    const toe = at('LeftToe');
    steps += hero.update(DT).filter(({ kind }) => kind === 'plant').length;
    if (at('LeftToe').distanceTo(toe) < 0.1 * speed * DT) stillFrames++;
  }
  assertNear(
    at('Head')
      .sub(start)
      .distanceTo({ x: 2 * speed, y: 0, z: 0 }),
    0,
    0.1 * size,
  );
  assert.ok(at('LeftToe').x > at('LeftFoot').x, 'its feet point where it goes');
  assert.ok(stillFrames * DT > 0.6, `a foot stands still for only ${stillFrames} frames`);
  assertNear(steps, 4, 1);
  hero.dispose();
}

for (const source of ['clips', 'a pack'])
  test(`a scaled three.js model walks, from ${source}`, async () => {
    const { scene: model, animations } = await loadGlb();
    model.scale.setScalar(2);
    const hero = await control(model, source === 'clips' ? animations : loadPack());
    model.position.set(0, 0, 50);
    const objectOf = (joint: string) => model.getObjectByName(joint) ?? assert.fail(joint);
    assertWalks(hero, 2, (joint) => objectOf(joint).getWorldPosition(new Vector3()));
    assertNear(model.position.z, 50, 2);
  });

const MOVES = 'build/hero_moves.glb';

function packWithGraph(graph: string, ...flags: string[]): Pack {
  gait('pack', MOVES, '--graph', graph, ...flags, '-o', scratch('graph.gait'));
  return Pack.load(readFileSync(scratch('graph.gait')));
}

test("a pack's graph plays on a model, which still steers and jumps", async () => {
  const pack = packWithGraph('examples/third_person.json');
  const { scene: model } = await loadGlb(readFileSync(MOVES));
  await assert.rejects(control(model, pack, { response: 1 }), /"response" has no effect/);
  const plain = await control(model, pack, { graph: false, response: 1 });
  assert.equal(plain.graph, undefined);

  const hero = await control(model, pack);
  pack.free();
  hero.character.set('attack');
  const events = Array.from({ length: 1 / DT }, () => hero.update(DT)).flat();
  assert.ok(events.some(({ name }) => name === 'hit'));
  hero.jump(0.5);
  const heights = Array.from({ length: 2 / DT }, () => (hero.update(DT), model.position.y));
  assertNear(Math.max(...heights), 0.5, 0.02);
  const objectOf = (joint: string) => model.getObjectByName(joint) ?? assert.fail(joint);
  assertWalks(hero, 1, (joint) => objectOf(joint).getWorldPosition(new Vector3()));
});

test('a graph needs no controller, and no clip that walks', async () => {
  writeFileSync(scratch('idle.json'), JSON.stringify({ version: 1, root: { clip: 'idle' } }));
  const { scene: model } = await loadGlb(readFileSync(MOVES));
  const hero = await control(model, packWithGraph(scratch('idle.json'), '--clip', 'idle'));
  hero.update(0.25);
  assertNear(hero.character.time(hero.graph?.node('idle') ?? NaN), 0.25, 1e-6);
  assert.equal(hero.walkSpeed, 0);
  assert.throws(() => {
    hero.jump();
  }, /has no controller/);
});

test('physics stops a three.js model at a wall', async () => {
  const { scene: model } = await loadGlb();
  const hero = await control(model, loadPack(), {
    physics: ({ place, offset }) => ({
      x: offset.x,
      y: 0,
      z: Math.min(offset.z, 1 - place.position.z),
    }),
  });
  hero.steer({ x: 0, y: 0, z: WALK_SPEED });
  for (let frame = 0; frame < 3 / DT; frame++) hero.update(DT);
  assertNear(model.position.z, 1, 1e-6);
  await assert.rejects(control(model, loadPack(), { mask: 1 } as object), /"mask"/);
  await assert.rejects(control(model.clear(), loadPack()), /not the pack's/);
});

for (const isRightHanded of [false, true])
  test(`a Babylon.js model walks in a ${isRightHanded ? 'right' : 'left'}-handed scene`, async () => {
    Logger.LogLevels = Logger.NoneLogLevel;
    const engine = new NullEngine();
    const scene = new Scene(engine);
    scene.useRightHandedSystem = isRightHanded;
    try {
      const loaded = await ImportMeshAsync(readFileSync(HERO), scene, { pluginExtension: '.glb' });
      const root = loaded.meshes[0] ?? assert.fail();
      assertWalks(await controlInBabylon(root, loaded.animationGroups), 1, (joint) => {
        for (const node of [root, ...root.getDescendants()]) node.computeWorldMatrix(true);
        return scene.getTransformNodeByName(joint)?.getAbsolutePosition() ?? assert.fail(joint);
      });
    } finally {
      engine.dispose();
    }
  });

const REST_WEIGHT = 0.25;

/** The demo character with a morph target. Only its walk animates it: the weight is the time. */
const morphingHero = editedHero(({ nodes, meshes, animations }) => {
  const node = nodes.findIndex(({ mesh }) => mesh === 0);
  const mesh = meshes[0] ?? assert.fail();
  mesh.weights = [REST_WEIGHT];
  for (const each of mesh.primitives) each.targets = [{ POSITION: each.attributes.POSITION }];
  const { samplers, channels } = animations.find(({ name }) => name === 'walk') ?? assert.fail();
  const times = samplers[0]?.input ?? assert.fail();
  channels.push({ sampler: samplers.length, target: { node, path: 'weights' } });
  samplers.push({ input: times, output: times });
});
writeFileSync(scratch('morphing.glb'), morphingHero);
gait('pack', scratch('morphing.glb'), '-o', scratch('morphing.gait'));
const loadMorphingPack = () => Pack.load(readFileSync(scratch('morphing.gait')));

function assertMorphs(hero: ModelController, weight: () => number | undefined): void {
  const weightsOver = (seconds: number) =>
    Array.from({ length: seconds / DT }, () => (hero.update(DT), weight() ?? NaN));
  hero.character.setStyle('blend');
  hero.steer({ x: 0, y: 0, z: WALK_SPEED });
  const walking = weightsOver(4).slice(-2 / DT);
  assertNear(Math.min(...walking), 0, 0.1);
  assertNear(Math.max(...walking), 1, 0.1);
  hero.steer({ x: 0, y: 0, z: 0 });
  assertNear(weightsOver(3).at(-1), REST_WEIGHT, 0.01);
}

for (const source of ['clips', 'a pack']) {
  test(`a three.js model's morph targets play, from ${source}`, async () => {
    const { scene: model, animations } = await loadGlb(morphingHero);
    const hero = await control(model, source === 'clips' ? animations : loadMorphingPack());
    const mesh = model.getObjectsByProperty('isMesh', true).at(-1) as Mesh;
    assertMorphs(hero, () => mesh.morphTargetInfluences?.[0]);
  });

  test(`a Babylon.js model's morph targets play, from ${source}`, async () => {
    const engine = new NullEngine();
    try {
      const options = { pluginExtension: '.glb' };
      const loaded = await ImportMeshAsync(morphingHero, new Scene(engine), options);
      const clips = source === 'clips' ? loaded.animationGroups : loadMorphingPack();
      const hero = await controlInBabylon(loaded.meshes[0] ?? assert.fail(), clips);
      assertMorphs(hero, () => loaded.meshes.at(-1)?.morphTargetManager?.getTarget(0).influence);
    } finally {
      engine.dispose();
    }
  });
}
