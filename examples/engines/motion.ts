// Reads the `gaitRootMotion` that `gait extract` stores, with +Y up, for any JavaScript engine.
export interface Motion {
  times: number[];
  translations: number[];
  yaws: number[];
}

// A translation in the character's own frame, followed by a yaw rotation.
export interface Step {
  x: number;
  y: number;
  z: number;
  yaw: number;
}

function at({ times, translations, yaws }: Motion, time: number): Step {
  const next = times.findIndex((key) => key > time);
  const [a, b] = next < 0 ? [times.length - 1, times.length - 1] : [Math.max(next - 1, 0), next];
  const [from, to] = [times[a] ?? 0, times[b] ?? 0];
  const share = to > from ? (time - from) / (to - from) : 0;
  const mix = (p = 0, q = 0): number => p + (q - p) * share;
  const axis = (i: number): number => mix(translations[3 * a + i], translations[3 * b + i]);
  return { x: axis(0), y: axis(1), z: axis(2), yaw: mix(yaws[a], yaws[b]) };
}

function between(a: Step, b: Step): Step {
  const [x, z, sin, cos] = [b.x - a.x, b.z - a.z, Math.sin(a.yaw), Math.cos(a.yaw)];
  return { x: x * cos - z * sin, y: b.y - a.y, z: z * cos + x * sin, yaw: b.yaw - a.yaw };
}

// The root motion of a looping clip for `dt` seconds from `time`: one step for each lap that it
// touches.
export function* steps(motion: Motion, time: number, dt: number): Generator<Step> {
  const duration = motion.times.at(-1) ?? 0;
  for (let from = time, to = time + dt; to > 0 && duration > 0; from = 0, to -= duration) {
    yield between(at(motion, from), at(motion, Math.min(to, duration)));
  }
}
