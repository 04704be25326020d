/**
 * Opens pages from `gait view` in headless Chromium. Set CHROMIUM to use another browser binary.
 */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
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

export interface Opened {
  page: Page;
  /** Console errors and warnings, exceptions, and requests for anything but the page. */
  problems: string[];
  pass: (seconds: number, fps?: number) => Promise<void>;
}

export async function open(
  browser: Browser,
  path: string,
  { prelude = '', ...options }: BrowserContextOptions & { prelude?: string } = {},
): Promise<Opened> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 660 }, ...options });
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
  await page.locator('header, [role=alert]').first().waitFor();
  const run = (seconds: number, fps?: number) =>
    page.evaluate(
      ([time, rate]) => {
        pass(time, rate);
      },
      [seconds, fps] as const,
    );
  await run(0);
  return { page, problems, pass: run };
}
