// The recipes of docs/engines.md, in the engines themselves.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { SkinnedMesh, Vector3 } from 'three';
import { play as playInBabylon } from '../../examples/engines/babylon.ts';
import { play as playInThree } from '../../examples/engines/three.ts';
import { readGlb } from '../bvh/figures.ts';
import type { Figure } from '../bvh/figures.ts';
import { HERO, pose, written } from './files.ts';

const CLIP = 'arc_left';
const JOINT = 'Head';
const TICKS = [0.3, 1.25, 0.02, 0.83]; // 2.4 laps, with a hitch

const inPlace = written('extract', HERO);

// The demo character's arc goes 1.4 m along 45 degrees of a circle in each lap.
async function expected(): Promise<Vector3> {
  const source = await readGlb(HERO, CLIP);
  pose(source, 0.4);
  const centre = new Vector3(1.4 / (Math.PI / 4), 0, 0);
  const place = source.root.getObjectByName(JOINT)?.getWorldPosition(new Vector3());
  assert(place);
  return place
    .sub(centre)
    .applyAxisAngle(new Vector3(0, 1, 0), Math.PI / 2)
    .add(centre);
}

test('three.js walks the arc', async () => {
  const { root, clip } = await readGlb(inPlace, CLIP);
  TICKS.forEach(playInThree(root, clip));
  const place = root.getObjectByName(JOINT)?.getWorldPosition(new Vector3());
  assert(place && place.distanceTo(await expected()) < 1e-3);
});

test('Babylon.js walks the arc', async () => {
  Logger.LogLevels = Logger.NoneLogLevel;
  const engine = new NullEngine();
  const scene = new Scene(engine);
  const { actor, update } = await playInBabylon(scene, readFileSync(inPlace), CLIP);
  TICKS.forEach(update);
  actor.computeWorldMatrix(true);
  const place = scene.getTransformNodeByName(JOINT)?.computeWorldMatrix(true).getTranslation();
  engine.dispose();
  assert(place && (await expected()).distanceTo(new Vector3(place.x, place.y, place.z)) < 1e-3);
});

function vertices(figure: Figure, time: number): Vector3[] {
  pose(figure, time);
  return figure.joints.flatMap((mesh) =>
    mesh instanceof SkinnedMesh
      ? Array.from(
          { length: (mesh as SkinnedMesh).geometry.getAttribute('position').count },
          (_, i) => mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())),
        )
      : [],
  );
}

test('a root bone moves no vertex', async () => {
  const rooted = written('bake', HERO, '--root-bone');
  for (const clip of [CLIP, 'plant', 'jump']) {
    const before = vertices(await readGlb(HERO, clip), 0.913);
    const after = vertices(await readGlb(rooted, clip), 0.913);
    assert(before.length > 0 && before.length === after.length);
    assert(before.every((vertex, i) => (after[i]?.distanceTo(vertex) ?? 1) < 1e-4));
  }
});
