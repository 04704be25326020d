// `gait view` and its page, in headless Chromium. The demo character's walk goes 1.4 m a second.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import type { Page } from 'playwright-core';
import { chooseClip, click, control, enter, gait, launch, numbers, open } from './browser.ts';
import { press, select } from './browser.ts';
import { editedHero, HERO, loadGlb } from './models.ts';
import { assertNear, scratch } from './support.ts';

const WALL = 2.4 * 1.8; // Its distance ahead, for a character of this height.

const browser = await launch();
after(() => browser.close());

function view(name: string, ...words: string[]): string {
  gait('view', ...words, '-o', scratch(name));
  return scratch(name);
}

const heroPage = view('hero.html', HERO);

/**
 * Draws a frame, and returns for each pixel whether it is much darker than the floor and the sky.
 */
const figure = (page: Page) =>
  page.evaluate(() => {
    pass(0);
    const pen = new OffscreenCanvas(120, 120).getContext('2d') as OffscreenCanvasRenderingContext2D;
    pen.drawImage(document.querySelector('canvas') as HTMLCanvasElement, 0, 0, 120, 120);
    const { data } = pen.getImageData(0, 0, 120, 70); // above the footprints
    return Array.from({ length: data.length / 4 }, (_, i) => {
      const [red = 0, green = 0, blue = 0, alpha = 0] = data.slice(4 * i);
      return alpha > 0 && Math.min(red, green, blue) < 130;
    });
  });

const count = (pixels: boolean[]) => pixels.filter(Boolean).length;

test('Inspect', async (inspect) => {
  const { page, problems, pass } = await open(browser, heroPage);

  await inspect.test('the canvas shows the character, and scrubbing moves it', async () => {
    await control(page, 'Time').fill('0');
    const first = await figure(page);
    assert.ok(count(first) > 60 && count(first) < 2000, `${count(first)} pixels`);
    assert.deepEqual(await figure(page), first);
    await control(page, 'Time').fill('0.25');
    const moved = (await figure(page)).map((pixel, i) => pixel !== first[i]);
    assert.ok(count(moved) > 30, `${count(moved)} pixels`);
    assertNear((await numbers(page, 'Distance'))[0], 0.35, 0.011);
  });

  await inspect.test('keys play, reverse and step', async () => {
    await page.locator('canvas').focus();
    for (const key of ['r', ' ']) await page.keyboard.press(key);
    await pass(0.5);
    const playhead = async () => (
      await pass(0),
      (await control(page, 'Playhead').textContent()) ?? ''
    );
    assert.match(await playhead(), /^0\.75 .* lap 0$/);
    const [, frame = NaN, last = NaN] = (/frame (\d+) \/ (\d+)/.exec(await playhead()) ?? []).map(
      Number,
    );
    const keys = (await loadGlb()).animations.find(({ name }) => name === 'walk')?.tracks[0]?.times;
    assert.equal(last + 1, keys?.length);
    await control(page, 'Speed of play').focus(); // A menu does not keep these keys to itself.
    for (let i = 0; i < 3; i++) await page.keyboard.press('ArrowRight');
    await pass(1);
    assert.match(await playhead(), new RegExp(`frame ${frame + 3} /`));
    assertNear(parseFloat(await playhead()), keys?.[frame + 3] ?? NaN, 0.0051);
  });

  const chosen = async () => (await page.locator('[aria-selected=true]').textContent()) ?? '';

  await inspect.test('an option changes the figures, and undoing it restores them', async () => {
    await chooseClip(page, 'walk_in_place');
    const before = await chosen();
    assert.match(before, /feet1\.(39|40|41)/);
    await select(page, 'Travel from', 'root');
    assert.match(await chosen(), /root0\.00/);
    await select(page, 'Travel from', 'auto');
    assert.equal(await chosen(), before);
  });

  await inspect.test('a number out of range is refused, and leaves its field', async () => {
    await enter(page, 'Smoothing, 0 to 1', '0.5');
    await enter(page, 'Smoothing, 0 to 1', '7');
    assert.match((await page.getByRole('alert').textContent()) ?? '', /from 0 to 1, not 7/);
    assert.equal(await control(page, 'Smoothing, 0 to 1').inputValue(), '0.5');
  });

  await inspect.test('a per-axis preview has its own figures, and ends before saving', async () => {
    await chooseClip(page, 'walk');
    await page.getByText('Preview per axis').dispatchEvent('click');
    await select(page, 'Axis Z', 'keep');
    await control(page, 'Time').fill('0.5');
    await pass(0);
    assert.deepEqual(await numbers(page, 'Distance'), [0]);
    assert.match(await chosen(), /preview0\.00/);
    await press(page, 'Save…');
    assert.match(await chosen(), /root1\.40/);
    await page.keyboard.press('Escape');
  });

  await inspect.test('the stage follows the theme', async () => {
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.screenshot(); // The browser reports the change as it draws a frame of its own.
    assert.ok(count(await figure(page)) > 6000);
    await page.emulateMedia({ colorScheme: 'light' });
    await page.screenshot();
  });

  await inspect.test('side by side, there is a figure in each half', async () => {
    await page.getByText('Side by side').dispatchEvent('click');
    const pixels = await figure(page);
    const from = (column: number) =>
      count(pixels.filter((_, i) => i % 120 >= column && i % 120 < column + 40));
    assert.ok(from(10) > 20 && from(70) > 20, `${from(10)} and ${from(70)} pixels`);
  });

  await inspect.test('nothing went wrong, and nothing was requested', () => {
    assert.deepEqual(problems, []);
  });
  await page.close();
});

test('Play', async (play) => {
  const pad = `globalThis.axes = [0, 0]; navigator.getGamepads = () => [{ axes, buttons: [] }];`;
  const { page, problems, pass } = await open(browser, heroPage, { prelude: pad });
  await page.getByRole('radio', { name: 'Play' }).dispatchEvent('click');

  async function hold(key: string, seconds: number): Promise<number[]> {
    await page.getByText('Back to the start').dispatchEvent('click');
    await page.keyboard.down(key);
    await pass(seconds);
    await page.keyboard.up(key);
    return numbers(page, 'Position');
  }

  await play.test('the wall stops it in accel mode, and not in translate mode', async () => {
    await click(page, 'accel');
    assertNear((await hold('w', 5))[2], WALL - 0.4, 0.15);
    assert.match((await control(page, 'Playing').textContent()) ?? '', /blocked/);
    await click(page, 'translate');
    assertNear((await hold('w', 5))[2], 1.4 * 5, 0.6);
    await click(page, 'accel');
  });

  for (const style of ['blend', 'distance', 'matching'])
    await play.test(`keys steer it in the style ${style}`, async () => {
      await click(page, style);
      const [x = 0, , z = 0] = await hold('d', 4); // the camera looks along +Z, so right is -X
      assert.ok(x < -3.5 && x > -6 && Math.abs(z) < 1.2, `it is at ${x}, ${z}`);
      assert.ok(((await numbers(page, 'Slide'))[0] ?? 1) < 0.1);
      assert.match((await control(page, 'Playing').textContent()) ?? '', new RegExp(style));
    });

  await play.test('the speed slider acts in every mode', async () => {
    await click(page, 'auto');
    await control(page, 'Gameplay’s speed').fill('1.3');
    for (const mode of ['ignore', 'translate', 'velocity', 'accel']) {
      await click(page, mode);
      await hold('d', 3);
      const [speed = 0] = await numbers(page, 'Speed');
      // In this mode the animation's own speed is a limit, so only a part of the change arrives.
      if (mode === 'velocity') assert.ok(speed > 1.5 && speed < 1.9, `${speed}`);
      else assertNear(speed, 1.3 * 1.4, 0.1);
    }
    await control(page, 'Gameplay’s speed').fill('1');
  });

  await play.test('style and locking change under a walking character', async () => {
    const [before = 0] = await hold('d', 2);
    await page.keyboard.down('d');
    for (const label of ['blend', 'Lock feet']) await click(page, label);
    await pass(0.25);
    await page.keyboard.up('d');
    assertNear((await numbers(page, 'Position'))[0], before - 0.25 * 1.4, 0.1);
  });

  await play.test('it jumps and lands, and says when it cannot', async () => {
    await hold('x', 0.2);
    await page.keyboard.press(' ');
    let highest = 0;
    for (let step = 0; step < 7; step++) {
      await pass(0.1);
      highest = Math.max(highest, (await numbers(page, 'Position'))[1] ?? NaN);
    }
    assertNear(highest, 0.42 * 1.8, 0.08);
    await pass(1);
    assert.equal((await numbers(page, 'Position'))[1], 0);
    await click(page, 'ignore');
    assert.ok(await page.getByRole('button', { name: 'Jump' }).isDisabled());
    await click(page, 'accel');
  });

  await play.test('a gamepad steers it, and a crowd has a cost', async () => {
    await page.evaluate('axes[1] = 1');
    assert.ok(((await hold('x', 2))[2] ?? 0) < -2);
    await control(page, 'Characters').fill('100');
    await pass(0.5);
    assert.ok(((await numbers(page, 'Cost of a character'))[0] ?? 0) > 0);
    assert.deepEqual(problems, []);
  });
  await page.close();
});

test('names stay text, and Play says why it cannot steer', async () => {
  const name = `</script><img src=x onerror=alert(1)>'<!--`;
  const file = editedHero(({ nodes, animations }) => {
    for (const node of nodes) node.name += name;
    for (const animation of animations) if (animation.name === 'idle') animation.name = name;
  });
  writeFileSync(scratch('<b>.glb'), file);
  const path = view('names.html', scratch('<b>.glb'), '--clip', name);
  const { page, problems } = await open(browser, path, { viewport: { width: 360, height: 640 } });
  assert.equal(await page.locator('.right h2').first().textContent(), name);
  assert.equal(await page.locator('img, b').count(), 0);
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
  await page.evaluate('scrollTo(0, 9999)');
  assert.equal((await page.locator('.stage').boundingBox())?.y, 0); // It stays in view on a phone.
  await page.getByRole('radio', { name: 'Play' }).dispatchEvent('click');
  assert.match((await page.locator('.overlay .warning').textContent()) ?? '', /cannot be steered/);
  assert.ok(await control(page, 'Gameplay’s speed').isDisabled());
  assert.deepEqual(problems, []);
  await page.close();
});

test('styles that a lone walk gives nothing to add are disabled, with the reason', async () => {
  const { page } = await open(browser, view('walk.html', HERO, '--clip', 'walk'));
  await page.getByRole('radio', { name: 'Play' }).dispatchEvent('click');
  assert.ok(await control(page, 'blend').isEnabled());
  for (const style of ['distance', 'matching']) {
    assert.ok(await control(page, style).isDisabled());
    assert.equal(await page.getByText(`“${style}” adds`).count(), 1);
  }
  await page.close();
});

test("a pack shows a stick figure, and each pose's features", async () => {
  gait('pack', HERO, '--clip', 'walk', '--match', '-o', scratch('walk.gait'));
  const { page, problems } = await open(browser, view('pack.html', scratch('walk.gait')));
  assert.ok(count(await figure(page)) > 50);
  const values = (await page.locator('.values').first().textContent()) ?? '';
  assertNear(Number(values.split(' ').at(-3)), 1.4, 0.02); // The distance ahead after one second.
  assert.deepEqual(problems, []);
  await page.close();
});

test('without WebGL the page says so, and the figures remain', async () => {
  const prelude = `{
    const get = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === '2d' ? get.call(this, kind) : null;
    };
  }`;
  const { page, problems, pass } = await open(browser, heroPage, { prelude });
  assert.match((await page.getByRole('alert').textContent()) ?? '', /needs WebGL/);
  await pass(0.5);
  assertNear((await numbers(page, 'Distance'))[0], 0.7, 0.02);
  assert.deepEqual(problems, []);
  await page.close();
});

test('a morph target is drawn', async () => {
  // A black triangle, whose apex rises from its base to a height of 1 over one second.
  const parts = [
    [-1, 0, -1, 1, 0, 1, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 1, 0],
    [0, 1],
  ];
  const bytes = Buffer.from(new Float32Array(parts.flat()).buffer);
  const floats = { bufferView: 0, componentType: 5126 };
  const points = { ...floats, type: 'VEC3', count: 3 };
  const gltf = {
    asset: { version: '2.0' },
    buffers: [
      {
        byteLength: bytes.length,
        uri: `data:application/octet-stream;base64,${bytes.toString('base64')}`,
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: [
      { ...points, min: [-1, 0, -1], max: [1, 0, 1] },
      { ...points, byteOffset: 36, min: [0, 0, 0], max: [0, 1, 0] },
      { ...floats, byteOffset: 72, type: 'SCALAR', count: 2, min: [0], max: [1] },
    ],
    materials: [{ doubleSided: true, pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] } }],
    meshes: [
      { primitives: [{ attributes: { POSITION: 0 }, targets: [{ POSITION: 1 }], material: 0 }] },
    ],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
    animations: [
      {
        samplers: [{ input: 2, output: 2 }],
        channels: [{ sampler: 0, target: { node: 0, path: 'weights' } }],
      },
    ],
  };
  writeFileSync(scratch('morph.gltf'), JSON.stringify(gltf));
  const { page, problems } = await open(browser, view('morph.html', scratch('morph.gltf')));
  const areaAt = async (time: string) => (
    await control(page, 'Time').fill(time),
    count(await figure(page))
  );
  const [flat, raised] = [await areaAt('0'), await areaAt('0.99')];
  assert.ok(raised > flat + 50, `${flat} and then ${raised} pixels`);
  assert.deepEqual(problems, []);
  await page.close();
});
