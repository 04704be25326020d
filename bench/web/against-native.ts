/**
 * against-native [MODEL [CLIPS...]]: the npm package's command against the native one on one thread,
 * and the sizes of the package's entry points. It needs `make npm-package`.
 */
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const ROUNDS = 3;
const files = process.argv.length > 2 ? process.argv.slice(2) : ['build/hero.glb'];
const folder = mkdtempSync(join(tmpdir(), 'gait-'));

/** The time from a command's start to its end. Run it on a quiet machine. */
function secondsOf([program = '', ...first]: string[], output: string): number {
  const words = [...first, 'bake', ...files, '--merge', '-j', '1', '-o', join(folder, output)];
  const start = performance.now();
  execFileSync(program, words, { stdio: 'ignore' });
  return (performance.now() - start) / 1000;
}

let native = Infinity;
let npm = Infinity;
for (let round = 0; round < ROUNDS; round++) {
  native = Math.min(native, secondsOf(['build/gait'], 'native.glb'));
  npm = Math.min(npm, secondsOf(['node', 'build/package/dist/command/index.js'], 'npm.glb'));
}
const isSame = readFileSync(join(folder, 'native.glb')).equals(
  readFileSync(join(folder, 'npm.glb')),
);
rmSync(folder, { recursive: true });
console.log(
  `native ${native.toFixed(2)} s, npm ${npm.toFixed(2)} s: ${(npm / native).toFixed(1)}x`,
);
if (!isSame) throw new Error('the two outputs differ');

for (const entry of ['index.js', 'convert/index.js']) {
  const entryPoints = [`build/package/dist/${entry}`];
  const options = { entryPoints, bundle: true, minify: true, write: false, format: 'esm' } as const;
  const bytes = buildSync(options).outputFiles[0]?.contents ?? new Uint8Array();
  const kilobytes = (size: number) => `${Math.round(size / 1000)} KB`;
  console.log(`${entry}: ${kilobytes(bytes.length)}, ${kilobytes(gzipSync(bytes).length)} gzipped`);
}
