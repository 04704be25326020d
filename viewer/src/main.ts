/**
 * The viewer's entry point: it loads the embedded data, builds the tabs, and runs the frame loop.
 */
import { init } from '../../bindings/js/src/index.ts';
import { InspectView } from './inspect/view.ts';
import { PlayView } from './play/view.ts';
import type { View } from './stage/stage.ts';
import { Stage } from './stage/stage.ts';
import { loadSubject, type Subject } from './subject.ts';
import { isTaken, segments } from './ui/controls.ts';
import { html } from './ui/dom.ts';
import { messageOf, sentence } from './ui/format.ts';

const VIEWS = { Inspect: InspectView, Play: PlayView };
type Tab = keyof typeof VIEWS;

const LONGEST_FRAME = 0.25; // In seconds. After a stall, playback resumes and does not skip ahead.
const CAMERA_KEYS: Record<string, { yawStep?: number; zoom?: number } | undefined> = {
  q: { yawStep: 0.13 },
  e: { yawStep: -0.13 },
  '+': { zoom: 0.87 },
  '=': { zoom: 0.87 },
  '-': { zoom: 1.15 },
};

const CLICKED = 'button, [type=radio], [type=checkbox], [type=range]';

const app = () => document.getElementById('app') as HTMLElement;

function fail(error: unknown): void {
  const text =
    error instanceof WebAssembly.CompileError
      ? 'It needs WebAssembly with SIMD: Chrome 91, Firefox 89, Safari 16.4 or later.'
      : sentence(messageOf(error));
  const title = html('h2', {}, 'The viewer has stopped');
  app().replaceChildren(
    html('div', { class: 'message', role: 'alert' }, title, html('p', {}, text)),
  );
}

function run(subject: Subject): void {
  const stage = new Stage(subject.anatomy);
  const views: Partial<Record<Tab, View>> = {};
  let view: View | undefined;

  const open = (tab: Tab) => {
    if (view) view.viewpoint = stage.viewpoint;
    for (const panel of view?.panels ?? []) panel.remove();
    view = views[tab] ?? new VIEWS[tab](subject);
    views[tab] = view;
    stage.viewpoint = view.viewpoint;
    app().append(...view.panels);
    location.replace(`#${tab.toLowerCase()}`);
  };

  const first = location.hash === '#play' ? 'Play' : 'Inspect';
  const others = new Set(subject.entries.map((entry) => entry.facts.file).concat(subject.file));
  const files = subject.file + (others.size > 1 ? ` and ${others.size - 1} more` : '');
  document.title = `${files} · gait`;
  const tabs = segments('View', ['Inspect', 'Play'], first, open);
  const title = html('span', { class: 'file clipped' }, files);
  app().replaceChildren(html('header', {}, html('h1', {}, 'gait'), tabs, title), stage.element);
  open(first);

  addEventListener('keydown', (event) => {
    if (isTaken(event)) return;
    const move = CAMERA_KEYS[event.key.toLowerCase()];
    if (move) {
      const { distance, tilt, yaw } = stage.viewpoint;
      stage.viewpoint = {
        distance: distance * (move.zoom ?? 1),
        tilt,
        yaw: yaw + (move.yawStep ?? 0),
      };
    }
    if (move ?? view?.key(event)) event.preventDefault();
  });

  // A clicked control gives up the focus, so that Space and the arrows stay shortcuts.
  addEventListener('pointerup', () => {
    setTimeout(() => {
      app().querySelector<HTMLElement>(`:is(${CLICKED}):focus`)?.blur();
    });
  });

  let before: number | undefined;
  const frame = (now: number) => {
    const dt = Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME);
    before = now;
    stage.draw(view?.frame(dt, stage.viewpoint) ?? []);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

addEventListener('error', (event) => {
  fail(event.error ?? event.message);
});

// The embedded data follows this script in the page.
addEventListener('DOMContentLoaded', () => {
  init().then(loadSubject).then(run).catch(fail);
});
