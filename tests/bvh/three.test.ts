// gait and three.js agree on where each joint of a BVH file is. Set BVH_FOLDER to a folder of your
// own files to check those too.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { furthestApart, readBvh, readGlb } from './figures.ts';

const TOLERANCE = 1e-5; // of the figure's size: what keys in floats allow

const scratch = mkdtempSync(join(tmpdir(), 'gait-'));
after(() => {
  rmSync(scratch, { recursive: true });
});

// Baking only what the root has leaves every clip as it is.
function convert(input: string, name: string, ...options: string[]): string {
  const output = join(scratch, name);
  execFileSync('build/gait', ['bake', input, '--source', 'root', '-o', output, ...options], {
    stdio: 'pipe',
  });
  return output;
}

async function readingError(path: string): Promise<number> {
  const glb = convert(path, 'read.glb', '--keep-first-frame', '--up', 'y');
  return furthestApart(readBvh(path), await readGlb(glb));
}

for (const clip of ['run', 'plant', 'jump']) {
  test(`the demo character's ${clip} is written, and read again`, async () => {
    const path = convert('build/hero.glb', `${clip}.bvh`, '--clip', clip);
    const written = readBvh(path);
    const source = await readGlb('build/hero.glb', clip);
    assert(Math.abs(written.clip.duration - source.clip.duration) < 1e-6);
    written.joints = written.joints.filter(({ name }) => name !== 'ENDSITE');
    source.joints = source.joints.filter(({ type }) => type === 'Bone');
    assert(furthestApart(written, source) < TOLERANCE);
    assert((await readingError(path)) < TOLERANCE);
  });
}

const folder = process.env.BVH_FOLDER;
if (folder) {
  for (const name of readdirSync(folder).filter((file) => /\.bvh$/i.test(file))) {
    test(name, async (context) => {
      const error = await readingError(join(folder, name));
      context.diagnostic(`${error.toExponential(1)} of its size`);
      assert(error < TOLERANCE);
    });
  }
}
