/**
 * against-native [MODEL [CLIPS...]]: the npm package's command against the native one on one thread,
 * and the sizes of the package's entry points. It needs `make npm-package`.
 */
import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const ROUNDS = 3;
const files = process.argv.length > 2 ? process.argv.slice(2) : ['build/hero.glb'];
const folder = mkdtempSync(join(tmpdir(), 'gait-'));

/** The processor time of all of a command's threads, which a busy machine disturbs least. */
function secondsOf(command: string[], output: string): number {
  const words = [...command, 'bake', ...files, '--merge', '-j', '1', '-o', join(folder, output)];
  const timed = 'TIMEFORMAT="%U %S"; time "$@" >/dev/null 2>&1';
  const { status, stderr } = spawnSync('bash', ['-c', timed, 'bash', ...words]);
  if (status !== 0) throw new Error(`this failed: ${words.join(' ')}`);
  return String(stderr)
    .split(' ')
    .reduce((sum, part) => sum + Number(part), 0);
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
