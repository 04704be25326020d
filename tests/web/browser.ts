/**
 * Opens pages from `gait view` in headless Chromium. Set CHROMIUM to use another browser binary.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? found.find((path) => existsSync(path));
  if (!executablePath) throw new Error('there is no chromium on PATH; install it, or set CHROMIUM');
  return chromium.launch({
    executablePath,
    args: [
      '--use-angle=swiftshader', // WebGL without a GPU
      '--enable-unsafe-swiftshader',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-quic',
    ],
  });
}

export const gait = (...words: string[]): string =>
  execFileSync('build/gait', words, { encoding: 'utf8', stdio: 'pipe' });

declare global {
  /** Runs the page's frames for so many seconds. Only the last is drawn. */
  function pass(seconds: number, fps?: number): void;
  /** Whether the page has started a job since `beginDrop` was called. */
  const hasBegun: boolean;
}

/**
 * A script that runs frames only on request, so that nothing depends on the machine's speed. It is
 * a string, because the compiler would add its own helpers to a function.
 */
const MANUAL_FRAMES = `{
  let waiting = [], now = 0, draws = true;
  requestAnimationFrame = (callback) => waiting.push(callback);
  const gl = WebGL2RenderingContext.prototype;
  for (const name of ['clear', 'drawArrays', 'drawElements', 'drawElementsInstanced']) {
    const original = gl[name];
    gl[name] = function (...values) { if (draws) original.apply(this, values); };
  }
  globalThis.pass = (seconds, fps = 20) => {
    const frames = Math.max(Math.round(seconds * fps), 1);
    for (let i = 1; i <= frames; i++) {
      now += (1000 * seconds) / frames;
      draws = i === frames;
      for (const callback of waiting.splice(0)) callback(now);
    }
  };
}`;

export const control = (page: Page, label: string) => page.getByLabel(label, { exact: true });

/** Playwright's own clicks wait for frames, which run only on request here. */
export const click = (page: Page, label: string) => control(page, label).dispatchEvent('click');

export const press = (page: Page, name: string) =>
  page.getByRole('button', { name, exact: true }).dispatchEvent('click');

export const chooseClip = (page: Page, name: string) =>
  page.locator('.clips').getByTitle(name, { exact: true }).dispatchEvent('click');

export async function numbers(page: Page, label: string): Promise<number[]> {
  const text = (await control(page, label).textContent()) ?? '';
  return text.replaceAll('−', '-').split(',').map(parseFloat);
}

/** Waits until no job is running. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(() => document.body.ariaBusy !== 'true', null, { polling: 20 });
}

/** Types into a field, presses Enter, and waits for the change. */
export async function enter(page: Page, label: string, text: string): Promise<void> {
  await control(page, label).fill(text);
  await page.keyboard.press('Enter');
  await settled(page);
}

export async function select(page: Page, label: string, choice: string): Promise<void> {
  await control(page, label).selectOption(choice);
  await settled(page);
}

/** Drops files and folders on the page, as from a file manager, and waits until it is working. */
export async function beginDrop(page: Page, ...paths: string[]): Promise<void> {
  await page.evaluate(`{
    globalThis.hasBegun = false;
    new MutationObserver((changes) => {
      hasBegun ||= [document.body.ariaBusy, ...changes.map((c) => c.oldValue)].includes('true');
    }).observe(document.body, { attributeFilter: ['aria-busy'], attributeOldValue: true });
  }`);
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  await page.waitForFunction(() => hasBegun, null, { polling: 10 });
}

export async function drop(page: Page, ...paths: string[]): Promise<void> {
  await beginDrop(page, ...paths);
  await settled(page);
}

/** Presses a button of the open dialog, and gives the file that the browser then saves. */
export async function download(page: Page, name: RegExp): Promise<{ name: string; bytes: Buffer }> {
  const saved = page.waitForEvent('download');
  await page.locator('dialog[open]').getByRole('button', { name }).dispatchEvent('click');
  const file = await saved;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

export interface Opened {
  page: Page;
  /** Console errors and warnings, exceptions, and requests for anything but the page. */
  problems: string[];
  pass: (seconds: number, fps?: number) => Promise<void>;
}

type OpenOptions = BrowserContextOptions & { prelude?: string };

/** Opens any page, and waits only until it has loaded. */
export async function load(
  browser: Browser,
  path: string,
  { prelude = '', ...options }: OpenOptions = {},
): Promise<Opened> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 660 }, ...options });
  page.setDefaultTimeout(120_000); // Conversions are slow on a busy machine.
  const url = pathToFileURL(path).href;
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(String(error.stack)));
  page.on('console', (message) => {
    const isDriver = /GL Driver Message|KHR_parallel_shader_compile/.test(message.text());
    if (['error', 'warning'].includes(message.type()) && !isDriver) problems.push(message.text());
  });
  page.on('request', (request) => {
    if (request.url() !== url && !/^(blob|data):/.test(request.url())) problems.push(request.url());
  });
  await page.addInitScript(MANUAL_FRAMES + prelude);
  await page.goto(url);
  const run = (seconds: number, fps?: number) =>
    page.evaluate(
      ([time, rate]) => {
        pass(time, rate);
      },
      [seconds, fps] as const,
    );
  return { page, problems, pass: run };
}

/** Opens the viewer, and waits until it has drawn its files or said why it cannot. */
export async function open(browser: Browser, path: string, options?: OpenOptions): Promise<Opened> {
  const opened = await load(browser, path, options);
  await opened.page.locator('body[aria-busy=false], .message[role=alert]').first().waitFor();
  await settled(opened.page);
  await opened.pass(0);
  return opened;
}
