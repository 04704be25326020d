// Times gait and three.js's BVHLoader on the same files. three.js is warm and is handed text that is
// in memory already; gait starts cold, reads each file, and also looks for its up axis and jumps.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { REVISION } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';

const ROUNDS = 15;

function demoFiles(): string[] {
  mkdirSync('build/bvh', { recursive: true });
  return ['idle', 'walk', 'run', 'start', 'stop', 'plant', 'jump'].map((clip) => {
    const file = `build/bvh/${clip}.bvh`;
    execFileSync('build/gait', ['bake', 'build/hero.glb', '--clip', clip, '-o', file], {
      stdio: 'pipe',
    });
    return file;
  });
}

function timeGait(files: string[]): number {
  return Number(execFileSync('build/time-load', files, { encoding: 'utf8' }));
}

// The collector's other threads add CPU time, and a busy machine adds wall time: the lesser counts.
function timeThree(texts: string[]): number {
  const wall = performance.now();
  const cpu = process.cpuUsage();
  for (const text of texts) new BVHLoader().parse(text);
  const { user, system } = process.cpuUsage(cpu);
  return Math.min((user + system) / 1e6, (performance.now() - wall) / 1e3);
}

const files = process.argv.length > 2 ? process.argv.slice(2) : demoFiles();
const texts = files.map((file) => readFileSync(file, 'utf8'));
const megabytes = texts.reduce((sum, text) => sum + text.length, 0) / 1e6;
let gait = Infinity;
let three = Infinity;
for (let round = 0; round < ROUNDS; round++) {
  gait = Math.min(gait, timeGait(files));
  three = Math.min(three, timeThree(texts));
}

console.log(
  `${files.length} files, ${megabytes.toFixed(1)} MB; the best of ${ROUNDS} interleaved rounds`,
);
for (const [name, seconds] of [
  ['gait', gait],
  [`three.js r${REVISION}`, three],
] as const) {
  const rate = (megabytes / seconds).toFixed(0);
  console.log(
    `${name.padEnd(14)} ${(1e3 * seconds).toFixed(1).padStart(7)} ms ${rate.padStart(5)} MB/s`,
  );
}
console.log(`gait is ${(three / gait).toFixed(1)}x as fast`);
