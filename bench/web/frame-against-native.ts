/**
 * frame-against-native [GAIT_BENCH]: gait-bench's frame in the npm package's WebAssembly, against the
 * same frame natively. Both play 1,000 characters from one pack. It needs `make viewer bench`.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Character, Crowd, Graph, init, Pack } from '../../bindings/js/src/index.ts';

const CHARACTERS = 1000;
const TURNS = 3;
const ROUNDS = 300;
const DT = 1 / 60;

const bench = process.argv[2] ?? 'build/gait-bench';

function loadPack(): Pack {
  const folder = mkdtempSync(join(tmpdir(), 'gait-'));
  const path = join(folder, 'bench.gait');
  execFileSync(bench, ['--pack', path]);
  const bytes = readFileSync(path);
  rmSync(folder, { recursive: true });
  return Pack.load(bytes);
}

function makeCrowd(pack: Pack): Crowd {
  const graph = new Graph();
  const players = pack.clips.map((clip) => ({ clip, node: graph.player(clip) }));
  graph.finish(graph.blend(players.map(({ node }) => node)));
  const characters = Array.from({ length: CHARACTERS }, (_, index) => {
    const character = new Character(graph);
    for (const { clip, node } of players)
      character.seek(node, clip.from + (((3 * index + node) * Math.SQRT2) % 1) * clip.duration);
    return character;
  });
  return new Crowd(pack.skeleton, characters, { inWorld: false });
}

/** Nanoseconds for one character, in the fastest round. */
function fastestFrame(crowd: Crowd): number {
  let least = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = process.hrtime.bigint();
    crowd.update(DT);
    least = Math.min(least, Number(process.hrtime.bigint() - start) / CHARACTERS);
  }
  return least;
}

type NativeTimes = Record<'frameVsScalarNs' | 'frameFourLanesVsScalarNs', { gait: number }>;

await init();
const crowd = makeCrowd(loadPack());
let webAssembly = Infinity;
let native = Infinity;
let fourLanes = Infinity;
for (let turn = 0; turn < TURNS; turn++) {
  webAssembly = Math.min(webAssembly, fastestFrame(crowd));
  const json = execFileSync(bench, ['--json', '--only', 'frames']).toString();
  const times = JSON.parse(json) as NativeTimes;
  native = Math.min(native, times.frameVsScalarNs.gait);
  fourLanes = Math.min(fourLanes, times.frameFourLanesVsScalarNs.gait);
}
const figures = {
  webAssemblyNs: webAssembly,
  nativeNs: native,
  webAssemblyOverNative: webAssembly / native,
  webAssemblyOverFourLanes: webAssembly / fourLanes,
};
console.log(
  JSON.stringify(
    figures,
    (_, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(2)) : value),
    2,
  ),
);
