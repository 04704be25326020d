// `gait view` and its page, in headless Chromium. The demo character's walk goes 1.4 m a second.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import type { Page } from 'playwright-core';
import { gait, launch, open } from './browser.ts';
import { editedHero, HERO } from './models.ts';
import { assertNear, scratch } from './support.ts';

const WALL = 2.4 * 1.8; // Its distance ahead, for a character of this height.

const browser = await launch();
after(() => browser.close());

function view(name: string, ...words: string[]): string {
  gait('view', ...words, '-o', scratch(name));
  return scratch(name);
}

const heroPage = view('hero.html', HERO);

const control = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const click = (page: Page, label: string) => control(page, label).dispatchEvent('click');
const chooseClip = (page: Page, name: string) =>
  page.getByTitle(name, { exact: true }).dispatchEvent('click');

async function numbers(page: Page, label: string): Promise<number[]> {
  const text = (await control(page, label).textContent()) ?? '';
  return text.replaceAll('−', '-').split(',').map(parseFloat);
}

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
    for (let i = 0; i < 3; i++) await page.keyboard.press('ArrowRight');
    await pass(1);
    assert.match((await control(page, 'Playhead').textContent()) ?? '', /^0\.85 .* lap 0$/);
  });

  await inspect.test('an option acts at once, as its command line does', async () => {
    const command = async () => ((await page.locator('code').textContent()) ?? '').split(' ');
    const chosen = page.locator('[aria-selected=true]');
    const speed = /feet1\.(39|40|41)/;
    await chooseClip(page, 'walk_in_place');
    assert.match((await chosen.textContent()) ?? '', speed);
    await control(page, 'Travel from').selectOption('root');
    assert.match((await chosen.textContent()) ?? '', /root0\.00/);
    assert.match(
      (await command()).join(' '),
      /^gait extract hero.glb --clip walk_in_place --source root -o/,
    );
    await control(page, 'Travel from').selectOption('contacts');
    assert.match((await chosen.textContent()) ?? '', speed);

    await chooseClip(page, 'walk');
    await control(page, 'Axis Z').selectOption('keep');
    await control(page, 'Time').fill('0.5');
    await pass(0);
    assert.deepEqual(await numbers(page, 'Distance'), [0]);
    const flags = (await command()).slice(3, -2);
    assert.match(gait('trace', HERO, ...flags), /\n1,0,0,0,0\n$/);
  });

  await inspect.test('side by side, there is a figure in each half', async () => {
    await control(page, 'Axis Z').selectOption('extracted');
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
    await click(page, 'translate');
    assertNear((await hold('w', 5))[2], 1.4 * 5, 0.3);
    await click(page, 'accel');
  });

  for (const driver of ['Crossfades', 'Blend space', 'Distance matching', 'Motion matching'])
    await play.test(`keys steer it by ${driver.toLowerCase()}`, async () => {
      await click(page, driver);
      const [x = 0, , z = 0] = await hold('d', 4); // the camera looks along +Z, so right is -X
      assert.ok(x < -3.5 && x > -6 && Math.abs(z) < 1.2, `it is at ${x}, ${z}`);
      assert.ok(((await numbers(page, 'Slide'))[0] ?? 1) < 0.1);
    });

  await play.test('locks plant feet that gameplay drags', async () => {
    for (const label of ['Crossfades', 'ignore']) await click(page, label);
    await control(page, 'Gameplay’s speed').fill('1.3');
    const slide = async () => (await hold('d', 3), (await numbers(page, 'Slide'))[0] ?? NaN);
    const locked = await slide();
    await click(page, 'Lock feet');
    assertNear(await slide(), (0.3 * 1.4) / 1.75, 0.08);
    assert.ok(locked < 0.08, `${locked}`);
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

test('names stay text, and a mode says what the clips lack', async () => {
  const name = `</script><img src=x onerror=alert(1)>'<!--`;
  const file = editedHero(({ nodes, animations }) => {
    for (const node of nodes) node.name += name;
    for (const animation of animations) if (animation.name === 'stop') animation.name = name;
  });
  writeFileSync(scratch('<b>.glb'), file);
  const path = view('names.html', scratch('<b>.glb'), '--clip', name);
  const { page, problems } = await open(browser, path, { viewport: { width: 360, height: 640 } });
  assert.equal(await page.locator('.right h2').first().textContent(), name);
  assert.equal(await page.locator('img, b').count(), 0);
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
  await page.getByRole('radio', { name: 'Play' }).dispatchEvent('click');
  await click(page, 'Blend space');
  assert.match(
    (await page.locator('.left .warning').textContent()) ?? '',
    /needs a clip that loops/,
  );
  assert.deepEqual(problems, []);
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
