// What the command writes, as three.js reads it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { AnimationMixer, LoopOnce } from 'three';
import type { Figure } from '../bvh/figures.ts';

export const HERO = 'build/hero.glb';

const scratch = mkdtempSync(join(tmpdir(), 'gait-'));
let count = 0;
after(() => {
  rmSync(scratch, { recursive: true });
});

// Runs the command, and gives the path of its output.
export function written(...words: string[]): string {
  const output = join(scratch, `${count++}.glb`);
  execFileSync('build/gait', [...words, '-o', output], { stdio: 'pipe' });
  return output;
}

export function pose({ root, clip }: Figure, time: number): void {
  const mixer = new AnimationMixer(root);
  const action = mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
  action.clampWhenFinished = true;
  mixer.setTime(time);
  root.updateMatrixWorld();
}
