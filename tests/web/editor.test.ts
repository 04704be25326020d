// The empty page as a whole tool: dropping, editing and saving, checked against the command.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { after, test } from 'node:test';
import type { Page } from 'playwright-core';
import { beginDrop, chooseClip, click, control, download, drop, enter } from './browser.ts';
import { gait, launch, numbers, open, press, select, settled } from './browser.ts';
import { editedHero, HERO, loadGlb } from './models.ts';
import { assertNear, scratch } from './support.ts';

const EMPTY_PAGE = 'build/gait.html';

const browser = await launch();
after(() => browser.close());

function folder(name: string): string {
  mkdirSync(scratch(name), { recursive: true });
  return scratch(name);
}

const clipNames = (page: Page) => page.locator('.clips .name').allTextContents();
const alertText = async (page: Page) => (await page.getByRole('alert').textContent()) ?? '';

const warnsOnLeaving = (page: Page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

/** Saves for a target, and runs the command that is shown in `home`. Both must give the same file. */
async function saveAndCompare(page: Page, home: string, target: string) {
  await press(page, 'Save…');
  await click(page, target);
  const saved = await download(page, /^Save \S.*\.(glb|gait)$/);
  const config = await download(page, /^Save the config$/);
  const command = (await control(page, 'Command line').textContent()) ?? '';
  await page.keyboard.press('Escape');
  writeFileSync(join(home, config.name), config.bytes);
  const env = { ...process.env, PATH: resolve('build') + delimiter + (process.env.PATH ?? '') };
  execSync(command, { cwd: home, env, stdio: 'pipe' });
  assert.ok(saved.bytes.equals(readFileSync(join(home, saved.name))), `differs from ${command}`);
  return { command, bytes: saved.bytes, config: join(home, config.name) };
}

test('a character and a folder of captures', async (work) => {
  const home = folder('captures');
  const character = join(home, 'my hero.glb');
  const clips = folder('captures/clips');
  writeFileSync(
    character,
    editedHero(({ animations }) => animations.splice(1)),
  );
  for (const name of ['walk', 'run'])
    gait('bake', HERO, '--clip', name, '-o', join(clips, `${name}.bvh`));
  copyFileSync(join(clips, 'walk.bvh'), join(folder('captures/clips/again'), 'walk.bvh'));
  writeFileSync(join(clips, 'notes.txt'), 'not a clip');
  writeFileSync(join(home, 'broken.bvh'), 'HIERARCHY\nROOT');
  const { page, problems } = await open(browser, EMPTY_PAGE);

  await work.test('cancelling leaves the page as it was', async () => {
    await page.evaluate(`{
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = () => (Worker.prototype.postMessage = postMessage);
    }`); // The first job never ends.
    await beginDrop(page, character);
    await press(page, 'Cancel');
    await settled(page);
    assert.deepEqual(await clipNames(page), []);
  });

  await work.test('a bad file costs only itself', async () => {
    await drop(page, clips, join(home, 'broken.bvh'), character);
    assert.deepEqual(await clipNames(page), ['idle', 'run', 'walk', 'walk (2)']);
    const message = await alertText(page);
    assert.ok(await page.locator('#app > .status').getByText('One file is left out').isVisible());
    assert.match(message, /^broken\.bvh: line 2/);
    assert.throws(
      () => gait('inspect', join(home, 'broken.bvh')),
      (error) => String(error).includes(message),
    );
    assert.equal(await warnsOnLeaving(page), false);
  });

  await work.test('clips are renamed, removed and tuned one by one', async () => {
    await chooseClip(page, 'walk (2)');
    await enter(page, 'Name', 'stroll');
    await select(page, 'Loop', 'no');
    await chooseClip(page, 'walk');
    await press(page, 'Remove this clip');
    await settled(page);
    assert.deepEqual(await clipNames(page), ['idle', 'run', 'stroll']);
    assert.equal(await warnsOnLeaving(page), true);
    await press(page, 'Close');
    await settled(page);
    assert.equal(await warnsOnLeaving(page), true);
    await press(page, 'Undo');
    await settled(page);
  });

  await work.test('a bone pair can be corrected, and that can be undone', async () => {
    const before = (await saveAndCompare(page, home, 'Pack')).bytes;
    await chooseClip(page, 'run');
    await press(page, 'Bone pairs…');
    await page
      .getByLabel(/^Source of .*(forearm|lower_?arm|elbow)/i)
      .first()
      .selectOption({ index: 0 });
    await press(page, 'Apply');
    await settled(page);
    assert.ok(!before.equals((await saveAndCompare(page, home, 'Pack')).bytes));
    await press(page, 'Undo');
    await settled(page);
    assert.ok(before.equals((await saveAndCompare(page, home, 'Pack')).bytes));
  });

  await work.test('each target saves what is on screen, as the command does', async () => {
    const names = async (target: string) =>
      (await loadGlb((await saveAndCompare(page, home, target)).bytes)).animations.map(
        ({ name }) => name,
      );
    assert.deepEqual(await names('Godot'), ['idle-loop', 'run-loop', 'stroll']);
    assert.deepEqual(await names('Unreal'), ['idle', 'run', 'stroll']);
    assert.deepEqual(await names('three.js'), ['idle', 'run', 'stroll']);
    assert.equal(await warnsOnLeaving(page), false);
  });

  await work.test('the saved config brings the choices back', async () => {
    const { command, config } = await saveAndCompare(page, home, 'three.js');
    assert.match(command, /^gait extract "my hero.glb" clips --merge --config /);
    await press(page, 'Close');
    await settled(page);
    assert.equal(await warnsOnLeaving(page), false);
    await drop(page, character, clips, config);
    assert.deepEqual(await clipNames(page), ['idle', 'run', 'stroll']);
    writeFileSync(scratch('wrong.json'), '{"version": 1, "defaults": {"vertcal": true}}');
    await drop(page, scratch('wrong.json'));
    await page.getByText('did you mean "vertical"').first().waitFor({ state: 'attached' });
    assert.deepEqual(problems, []);
  });
  await page.close();
});

test('the file with the mesh is the character, whatever its size and its turn', async () => {
  const home = folder('order');
  const character = join(home, 'small.glb');
  const clips = join(home, 'large.glb');
  writeFileSync(
    character,
    editedHero(({ animations }) => animations.splice(1)),
  );
  writeFileSync(
    clips,
    editedHero((json) => {
      json.animations.splice(2);
      for (const node of json.nodes) Object.assign(node, { mesh: undefined, skin: undefined });
      Object.assign(json, { meshes: undefined, extras: { padding: ' '.repeat(100_000) } });
    }),
  );
  const { page, problems } = await open(browser, EMPTY_PAGE);
  for (const drops of [[[clips, character]], [[clips], [character]]]) {
    for (const paths of drops) await drop(page, ...paths);
    assert.equal(await control(page, 'Character').inputValue(), 'small.glb');
    await press(page, 'Close');
    await settled(page);
  }
  assert.deepEqual(problems, []);
  await page.close();
});

test('a .gltf with its buffer, and clips without names', async () => {
  const home = folder('parts');
  writeFileSync(
    scratch('nameless.glb'),
    editedHero(({ animations }) => {
      animations.splice(3);
      for (const animation of animations) animation.name = '';
    }),
  );
  gait('bake', scratch('nameless.glb'), '-o', join(folder('parts/model'), 'hero.gltf'));
  const { page, problems } = await open(browser, EMPTY_PAGE);
  await drop(page, join(home, 'model'));
  await chooseClip(page, '#1');
  await enter(page, 'Name', 'second');
  assert.deepEqual(await clipNames(page), ['#0', 'second', '#2']);
  await saveAndCompare(page, home, 'Unreal');
  assert.deepEqual(problems, []);
  await page.close();
});

test("a page from gait view keeps its flags, its config and its files' folders", async () => {
  const home = folder('viewed');
  const model = join(folder('viewed/model'), 'hero.gltf');
  const capture = join(folder('viewed/takes'), 'take.bvh');
  gait('bake', HERO, '-o', model);
  gait('bake', HERO, '--clip', 'run', '-o', capture);
  writeFileSync(
    scratch('given.json'),
    '{"version": 1, "clips": [{"file": "takes/*", "name": "dash"}]}',
  );
  const flags = [
    '--clip',
    'walk',
    '--clip',
    'dash',
    '--no-center',
    '--config',
    scratch('given.json'),
  ];
  gait('view', model, capture, '--merge', ...flags, '-o', scratch('viewed.html'));
  const { page, problems } = await open(browser, scratch('viewed.html'));
  assert.deepEqual(await clipNames(page), ['walk', 'dash']);
  assert.equal(await control(page, 'Centre').inputValue(), 'off');
  const { command, bytes } = await saveAndCompare(page, home, 'Pack');
  assert.ok(!command.includes(basename(home)), command);
  gait('pack', model, capture, ...flags, '-o', scratch('direct.gait'));
  assert.ok(bytes.equals(readFileSync(scratch('direct.gait'))));
  assert.deepEqual(problems, []);
  await page.close();
});

test('Play runs a graph file, says why, and carries on when the file is edited', async () => {
  const home = folder('graph');
  const graph = join(home, 'third_person.json');
  copyFileSync('build/hero_moves.glb', join(home, 'hero.glb'));
  copyFileSync('examples/third_person.json', graph);
  gait('view', join(home, 'hero.glb'), '--graph', graph, '-o', scratch('graph.html'));
  const { page, problems, pass } = await open(browser, scratch('graph.html'));
  const why = async () => (await control(page, 'Why it does that').textContent()) ?? '';
  await page.getByRole('radio', { name: 'Play' }).dispatchEvent('click');
  await page.keyboard.down('d');
  await pass(2);
  await page.keyboard.up('d');
  const [x = 0] = await numbers(page, 'Position');
  assert.ok(x < -2, `it is at ${x}`);
  await click(page, 'Fire jump');
  await pass(0.25);
  assert.ok(((await numbers(page, 'Position'))[1] ?? 0) > 0.3);
  await pass(1);
  await click(page, 'looking');
  await page.keyboard.press('2');
  await pass(0.3);
  assert.match(await why(), /upright.*roll/);

  await pass(2);
  await click(page, 'Fire attack');
  await pass(2);
  assert.match(await why(), /"hit" ended.*"hit" began/);
  const before = await numbers(page, 'Position');
  writeFileSync(graph, readFileSync(graph, 'utf8').replaceAll('upright', 'standing'));
  await drop(page, graph);
  await pass(0.2);
  assert.match(await why(), /standing/);
  assert.ok(await control(page, 'looking').isChecked());
  assertNear((await numbers(page, 'Position'))[0], before[0] ?? NaN, 0.1);

  // Once it has been dropped, saving it is enough.
  writeFileSync(graph, readFileSync(graph, 'utf8').replaceAll('standing', 'afoot'));
  await page.waitForFunction(() => (pass(0.2), document.body.innerText.includes('afoot')), null, {
    polling: 200,
  });
  assert.match((await saveAndCompare(page, home, 'Pack')).command, /--graph third_person.json/);
  assert.deepEqual(problems, []);
  await page.close();
});
