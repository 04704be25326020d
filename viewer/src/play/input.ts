/** Combines the keyboard, the first gamepad and an on-screen stick for touch. */
import { Vector3 } from 'three';
import { UP } from '../space.ts';
import { div } from '../ui/dom.ts';

const DEAD_ZONE = 0.2; // A stick never rests exactly at its centre.
const JUMP_BUTTON = 0; // A, in the standard layout.
const RUN_BUTTON = 7; // The right trigger.
const RUN_REACH = 1.3; // The on-screen stick runs when it is dragged this many radii.

/** Physical key codes, so that they work on any keyboard layout. +Z is towards the camera. */
const KEYS: Record<string, [number, number] | undefined> = {
  KeyW: [0, -1],
  KeyS: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export class Input {
  /** The on-screen stick. */
  readonly stick = div('stick');
  readonly #held = new Set<string>();
  readonly #touched = new Vector3();
  readonly #listeners = new AbortController();
  #wantsJump = false;
  #padJumped = false;

  constructor() {
    const { signal } = this.#listeners;
    addEventListener('keyup', ({ code }) => this.#held.delete(code), { signal });
    addEventListener('blur', this.#held.clear.bind(this.#held), { signal });
    this.stick.onpointerdown = (event) => {
      this.stick.setPointerCapture(event.pointerId);
      this.#drag(event);
    };
    this.stick.onpointermove = this.#drag.bind(this);
    this.stick.onlostpointercapture = () => {
      this.#setTouched(0, 0);
    };
  }

  /** Records a key press, and returns whether it is a steering key. */
  press({ code, key, repeat }: KeyboardEvent): boolean {
    if (KEYS[code] || key === 'Shift') this.#held.add(code);
    if (code === 'Space' && !repeat) this.#wantsJump = true;
    return code in KEYS || code === 'Space';
  }

  /** The direction is in the world, for a camera with that yaw, and is at most 1 long. */
  read(cameraYaw: number): { direction: Vector3; runs: boolean; jumps: boolean } {
    const direction = this.#touched.clone();
    for (const code of this.#held) {
      const [x, z] = KEYS[code] ?? [0, 0];
      direction.add({ x, y: 0, z });
    }
    const pad = gamepad();
    const [x = 0, z = 0] = pad?.axes ?? [];
    if (Math.hypot(x, z) > DEAD_ZONE) direction.add({ x, y: 0, z });
    const isPressed = (button: number) => pad?.buttons[button]?.pressed ?? false;
    const shifts = this.#held.has('ShiftLeft') || this.#held.has('ShiftRight');
    const runs = shifts || isPressed(RUN_BUTTON) || this.#touched.length() > RUN_REACH;
    const jumps = this.#wantsJump || (isPressed(JUMP_BUTTON) && !this.#padJumped);
    this.#wantsJump = false;
    this.#padJumped = isPressed(JUMP_BUTTON);
    return { direction: direction.clampLength(0, 1).applyAxisAngle(UP, cameraYaw), runs, jumps };
  }

  dispose(): void {
    this.#listeners.abort();
  }

  #drag({ pointerId, clientX, clientY }: PointerEvent): void {
    if (!this.stick.hasPointerCapture(pointerId)) return;
    const { left, top, width } = this.stick.getBoundingClientRect();
    const radius = width / 2;
    this.#setTouched((clientX - left) / radius - 1, (clientY - top) / radius - 1);
  }

  #setTouched(x: number, z: number): void {
    const shown = this.#touched.set(x, 0, z).clone().clampLength(0, 1);
    this.stick.style.cssText = `--x: ${shown.x}; --z: ${shown.z}`;
  }
}

function gamepad(): Gamepad | undefined {
  try {
    return navigator.getGamepads().find((pad) => pad !== null);
  } catch {
    return undefined; // A page in an iframe may be denied gamepads.
  }
}
