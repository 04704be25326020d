// Blender and three.js agree on the joints of what the command writes. `make test-blender` runs it
// on the demo character, or on FILES.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Box3, Vector3 } from 'three';
import { readGlb } from '../bvh/figures.ts';
import { HERO, pose, written } from './files.ts';

const TIMES = [0, 0.25, 0.5]; // whole frames at Blender's 24 a second

// Of the figure's size. Between keys, Blender blends rotations by their components, not by slerp.
const TOLERANCE = 1e-3;

function inBlender(path: string): Record<string, [number, number, number]>[] {
  const script = ['--python-exit-code', '1', '--python', 'tests/engines/blender_joints.py'];
  const words = ['--background', '--factory-startup', ...script, '--', path, ...TIMES.map(String)];
  const output = execFileSync('blender', words, { encoding: 'utf8', stdio: 'pipe' });
  return JSON.parse(/^JOINTS (.*)$/m.exec(output)?.[1] ?? '') as ReturnType<typeof inBlender>;
}

async function disagreement(path: string): Promise<number> {
  const shares = [];
  for (const [index, bones] of inBlender(path).entries()) {
    const figure = await readGlb(path);
    pose(figure, TIMES[index] ?? 0);
    const places = Object.values(bones).map((place) => new Vector3(...place));
    const size = new Box3().setFromPoints(places).getSize(new Vector3()).length();
    const joints = figure.joints.filter(({ type }) => type === 'Bone');
    assert(joints.length > 0);
    for (const joint of joints) {
      const place = bones[String(joint.userData.name)];
      if (place)
        shares.push(joint.getWorldPosition(new Vector3()).distanceTo(new Vector3(...place)) / size);
      else assert.equal(joint.userData.name, undefined, 'Blender has no such bone');
    }
  }
  return Math.max(...shares);
}

const given = process.argv.slice(2);
for (const file of given.length > 0 ? given : [HERO]) {
  test(file, async (context) => {
    const rooted = written('bake', file, '--root-bone');
    for (const path of [rooted, written('extract', rooted)]) {
      const share = await disagreement(path);
      context.diagnostic(`${share.toExponential(1)} of its size`);
      assert(share >= 0 && share < TOLERANCE);
    }
  });
}
