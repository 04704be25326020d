/** Combines the keyboard and the first gamepad into one virtual stick. */
import { Vector3 } from 'three';
import { UP } from '../space.ts';

const DEAD_ZONE = 0.2; // A stick never rests exactly at its centre.
const RUN_BUTTONS = [0, 7]; // A and the right trigger, in the standard layout.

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
  readonly #held = new Set<string>();

  constructor() {
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    addEventListener('blur', () => {
      this.#held.clear();
    });
  }

  /** Records a key press, and returns whether it is a steering key. */
  press({ code, key }: KeyboardEvent): boolean {
    if (KEYS[code] || key === 'Shift') this.#held.add(code);
    return code in KEYS;
  }

  /**
   * Reads the stick in world space, relative to a camera with that yaw. Its length is at most 1.
   */
  read(cameraYaw: number): { stick: Vector3; runs: boolean } {
    const stick = new Vector3();
    for (const code of this.#held) {
      const [x, z] = KEYS[code] ?? [0, 0];
      stick.add({ x, y: 0, z });
    }
    const pad = gamepad();
    const [x = 0, z = 0] = pad?.axes ?? [];
    if (Math.hypot(x, z) > DEAD_ZONE) stick.add({ x, y: 0, z });
    const shifts = this.#held.has('ShiftLeft') || this.#held.has('ShiftRight');
    const runs = shifts || RUN_BUTTONS.some((button) => pad?.buttons[button]?.pressed);
    return { stick: stick.clampLength(0, 1).applyAxisAngle(UP, cameraYaw), runs };
  }
}

function gamepad(): Gamepad | undefined {
  try {
    return navigator.getGamepads().find((pad) => pad !== null);
  } catch {
    return undefined; // A page in an iframe may be denied gamepads.
  }
}
