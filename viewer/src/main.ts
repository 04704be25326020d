/** The viewer's entry point: it opens the embedded project, shows a tab, and runs the frame loop. */
import { init } from '../../bindings/js/src/index.ts';
import { Shell } from './editor/shell.ts';
import { InspectView } from './inspect/view.ts';
import { PlayView } from './play/view.ts';
import { embeddedProject } from './project/project.ts';
import { Session } from './project/session.ts';
import { forgetColours } from './stage/marks.ts';
import { Stage, type View } from './stage/stage.ts';
import { freeSubject, type Subject } from './subject.ts';
import { isTaken, segments } from './ui/controls.ts';
import { html } from './ui/dom.ts';
import { messageOf, sentence } from './ui/format.ts';
import { keepingPlace } from './ui/rebuild.ts';

type Tab = 'Inspect' | 'Play';

const LONGEST_FRAME = 0.25; // In seconds. After a stall, playback resumes and does not skip ahead.
const CAMERA_KEYS: Record<string, { yawStep?: number; zoom?: number } | undefined> = {
  q: { yawStep: 0.13 },
  e: { yawStep: -0.13 },
  '+': { zoom: 0.87 },
  '=': { zoom: 0.87 },
  '-': { zoom: 1.15 },
};

const CLICKED = 'button, summary, [type=radio], [type=checkbox], [type=range]';

const app = () => document.getElementById('app') as HTMLElement;

function fail(error: unknown): void {
  const text =
    error instanceof WebAssembly.CompileError
      ? 'It needs WebAssembly with SIMD: Chrome 116, Firefox 124, Safari 17.4 or later.'
      : sentence(messageOf(error));
  const title = html('h2', {}, 'The viewer has stopped');
  app().replaceChildren(
    html('div', { class: 'message', role: 'alert' }, title, html('p', {}, text)),
  );
}

class Page {
  readonly #session = new Session();
  readonly #stage = new Stage();
  readonly #shell: Shell;
  #tab: Tab = location.hash === '#play' ? 'Play' : 'Inspect';
  /** Each tab's latest view. The next one carries on from it. */
  #views: { Inspect?: InspectView; Play?: PlayView } = {};
  #view: View | undefined;
  #subject: Subject | undefined;
  /** Run after the next frame, so that shaders which both old and new scenes use are kept. */
  readonly #cleanUps: (() => void)[] = [];

  constructor() {
    const session = this.#session;
    const tabs = segments<Tab>('View', ['Inspect', 'Play'], this.#tab, (tab) => {
      this.#tab = tab;
      location.replace(`#${tab.toLowerCase()}`);
      this.#rebuild();
    });
    this.#shell = new Shell(session, tabs, () => this.#views.Inspect?.endPreview());
    session.onProgress = this.#shell.refresh.bind(this.#shell);
    session.onSettled = () => {
      keepingPlace(app(), this.#rebuild.bind(this));
    };
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
      forgetColours();
      session.onSettled();
    });
    app().replaceChildren(this.#shell.header, this.#stage.element, ...this.#shell.elements);
    const project = embeddedProject();
    document.body.classList.toggle('opening', project.inputs.length > 0);
    void session.open(project).then(() => {
      document.body.classList.remove('opening');
    });
  }

  frame(dt: number): void {
    if (this.#view) this.#stage.draw(this.#view.frame(dt, this.#stage.viewpoint));
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }

  key(event: KeyboardEvent): void {
    if (document.querySelector('dialog[open]')) return;
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === 'z';
    if (isUndo && !(event.target instanceof HTMLInputElement)) this.#session.undo();
    if (!this.#view || isTaken(event)) return;
    const move = CAMERA_KEYS[event.key.toLowerCase()];
    if (move) {
      const { distance, tilt, yaw } = this.#stage.viewpoint;
      const { zoom = 1, yawStep = 0 } = move;
      this.#stage.viewpoint = { distance: distance * zoom, tilt, yaw: yaw + yawStep };
    }
    if (move ?? this.#view.key(event)) event.preventDefault();
  }

  /** Replaces the view with a new one, of the chosen tab and of what the session now holds. */
  #rebuild(): void {
    const session = this.#session;
    const { subject } = session;
    const [old, oldSubject] = [this.#view, this.#subject];
    if (old) old.viewpoint = this.#stage.viewpoint;
    for (const panel of old?.panels ?? []) panel.remove();
    this.#cleanUps.push(() => {
      old?.dispose();
      if (oldSubject && oldSubject !== subject) freeSubject(oldSubject, subject);
    });
    const isSameRig = subject?.skeleton.names.join() === oldSubject?.skeleton.names.join();
    if (!isSameRig) this.#views = {};
    this.#subject = subject;
    this.#view = subject && this.#makeView(subject);
    if (!subject || !this.#view) return;
    this.#stage.look(subject.anatomy, this.#view.viewpoint);
    this.#stage.element.after(...this.#view.panels);
  }

  #makeView(subject: Subject): View {
    const views = this.#views;
    if (this.#tab === 'Play') {
      views.Play = new PlayView(subject, this.#session, views.Play);
      return views.Play;
    }
    views.Inspect = new InspectView(subject, this.#session, this.#shell.pairs, views.Inspect);
    return views.Inspect;
  }
}

/** A control that was used with a pointer gives up the focus, so that keys stay shortcuts. */
function releaseFocusAfterClicks(): void {
  let usesPointer = false;
  const release = (selector: string) => {
    app().querySelector<HTMLElement>(`:is(${selector}):focus`)?.blur();
  };
  addEventListener('pointerdown', () => (usesPointer = true));
  addEventListener('keydown', () => (usesPointer = false));
  addEventListener('pointerup', () => setTimeout(release, 0, CLICKED));
  addEventListener('change', () => {
    if (usesPointer) release('select');
  });
}

function run(): void {
  const page = new Page();
  addEventListener('keydown', page.key.bind(page));
  releaseFocusAfterClicks();
  let before: number | undefined;
  const frame = (now: number) => {
    page.frame(Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME));
    before = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

addEventListener('error', (event) => {
  fail(event.error ?? event.message);
});
addEventListener('unhandledrejection', ({ reason }) => {
  fail(reason);
});

// The embedded data follows this script in the page.
addEventListener('DOMContentLoaded', () => {
  init().then(run).catch(fail);
});
