/** picture OUT.gif: the README's animation, which is the viewer showing one lap of the demo's walk. */
import gifenc from 'gifenc';
import { writeFileSync } from 'node:fs';
import { gait, launch, open } from '../../tests/web/browser.ts';

const WIDTH = 640;
const HEIGHT = 300;
const FRAMES = 25; // In one lap, which lasts a second.
const COLOURS = 63;
const STAGE_ALONE = `
  #app { display: block !important; }
  #app > :not(.stage) { display: none; }
  .stage { width: 100vw; height: 100vh; }`;

// A lap is not a whole number of cells long, so a grid would jump as the animation repeats.
const NO_GRID = `addEventListener('DOMContentLoaded', () => {
  document.documentElement.style.setProperty('--grid', 'var(--floor)');
});`;

const [output = 'docs/hero.gif'] = process.argv.slice(2);
gait('view', 'build/hero.glb', '--clip', 'walk', '-o', 'build/picture.html');

const browser = await launch();
const viewport = { width: WIDTH, height: HEIGHT };
const { page } = await open(browser, 'build/picture.html', {
  viewport,
  deviceScaleFactor: 2,
  prelude: NO_GRID,
});
await page.addStyleTag({ content: STAGE_ALONE });
await page.keyboard.press('+');

const frames: Uint8Array[] = [];
await page.evaluate('pass(2, 25)');
for (let frame = 0; frame < FRAMES; frame++) {
  const pixels = await page.evaluate(
    ({ width, height, dt }) => {
      pass(dt);
      const pen = new OffscreenCanvas(width, height).getContext('2d');
      pen?.drawImage(document.querySelector('canvas') as HTMLCanvasElement, 0, 0, width, height);
      const bytes = pen?.getImageData(0, 0, width, height).data ?? [];
      return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
    },
    { ...viewport, dt: 1 / FRAMES },
  );
  frames.push(new Uint8Array(Buffer.from(pixels, 'latin1')));
}
await browser.close();

// One palette for all frames, or flat colours would flicker.
const palette = gifenc.quantize(new Uint8Array(Buffer.concat(frames)), COLOURS);
const gif = gifenc.GIFEncoder();
frames.forEach((frame, index) => {
  const options = { palette: index === 0 ? palette : undefined, delay: 1000 / FRAMES };
  gif.writeFrame(gifenc.applyPalette(frame, palette), WIDTH, HEIGHT, options);
});
gif.finish();
writeFileSync(output, gif.bytes());
