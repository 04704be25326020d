/** Makes docs/pictures from the demo's characters. Everything in them is the output of build/gait. */
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gait, launch } from '../../tests/web/browser.ts';
import { plotModes } from './modes.ts';
import type { Picture, Point } from './stage.ts';

const HERO = 'build/hero.glb';
const WORK = 'build/tutorial';
const OUT = 'docs/pictures';

const base64 = (path: string) => readFileSync(path, 'base64');
const evenly = (count: number, first: number, step: number) =>
  Array.from({ length: count }, (_, index) => first + index * step);

/** A travelling clip, the same clip after `gait extract`, and the motion that was taken out. */
function rootMotion(): Picture {
  const inPlace = `${WORK}/in-place.glb`;
  gait('extract', HERO, '--clip', 'run', '-o', inPlace);
  const rows = gait('trace', inPlace, '--clip', 'run', '--rate', String(4 / 0.7)).trim();
  const path = rows
    .split('\n')
    .slice(1)
    .map((row): Point => {
      const [, x = 0, y = 0, z = 0] = row.split(',').map(Number);
      return [x, y, z + 7.1];
    });
  const times = evenly(5, 0, 0.6999 / 4);
  return {
    width: 880,
    height: 232,
    view: { target: [0, 0.75, 4.8], from: [-1, 0.12, 0], span: 11.4 },
    figures: [
      { glb: base64(HERO), clip: 'run', times },
      { glb: base64(inPlace), clip: 'run', times, offset: [0, 0, 5.1] },
    ],
    paths: [path],
    labels: [
      { text: 'the clip', at: [0, -0.4, 1.4] },
      { text: '=', at: [0, -0.4, 3.6] },
      { text: 'a pose in place', at: [0, -0.4, 5.1] },
      { text: '+', at: [0, -0.4, 6.7] },
      { text: 'its root motion', at: [0, -0.4, 8.5] },
    ],
  };
}

/** The hero's jump, and the same moments after retargeting to the dwarf. */
function retargeted(): Picture {
  const times = [0.7, 1.15, 1.6];
  return {
    width: 880,
    height: 330,
    view: { target: [0, 0.98, 2.5], from: [-1, 0.12, 0.35], span: 7.2 },
    figures: times.flatMap((time, index) => [
      { glb: base64(HERO), clip: 'jump', times: [time], offset: [0, 0, 0.45 * index - 0.6] },
      {
        glb: base64(`${WORK}/dwarf-animated.glb`),
        clip: 'jump',
        times: [time],
        offset: [0, 0, 0.65 * index + 3.3],
      },
    ]),
  };
}

/** The tutorial's dwarf under a stick: it sets off, runs round a corner, and stops. */
function steered(): Picture {
  const stick = `${WORK}/stick.csv`;
  const take = `${WORK}/steered.glb`;
  writeFileSync(stick, 'time,x,z\n0,0,0\n0.5,-0.5,0.6\n3.5,0.9,1.9\n5.6,0,0\n7,0,0\n');
  gait('drive', `${WORK}/dwarf.glb`, `${WORK}/clips`, '--stick', stick, '-o', take);
  const times = [0, 2.05, 3.3, 4.2, 4.75, 5.3, 6.9];
  return {
    width: 880,
    height: 272,
    view: { target: [-0.7, 0.55, 2.75], from: [-1, 0.3, 0.12], span: 7.6 },
    figures: [{ glb: base64(take), clip: 'drive', times }],
  };
}

execFileSync(resolve('examples/tutorial.sh'), { cwd: 'build', stdio: 'pipe' });
gait('curve', HERO, '--clip', 'stop', '--marker', 'stop', '-o', `${OUT}/distance-curve.svg`);
gait('pack', HERO, '--clip', 'walk', '-o', `${WORK}/walk.gait`);
writeFileSync(`${OUT}/modes.svg`, await plotModes(readFileSync(`${WORK}/walk.gait`)));

const { outputFiles } = buildSync({
  entryPoints: ['scripts/pictures/stage.ts'],
  bundle: true,
  globalName: 'stage',
  write: false,
});
const browser = await launch();
const pictures = { 'root-motion': rootMotion(), retargeted: retargeted(), steered: steered() };
for (const [name, picture] of Object.entries(pictures)) {
  const { width, height } = picture;
  const page = await browser.newPage({ viewport: { width, height } });
  await page.setContent('<body style="margin: 0; overflow: hidden">');
  await page.addScriptTag({ content: outputFiles.map(({ text }) => text).join('') });
  await page.evaluate(`stage.draw(${JSON.stringify(picture)})`);
  await page.screenshot({ path: `${OUT}/${name}.png` });
}
await browser.close();
