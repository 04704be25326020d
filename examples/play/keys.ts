// The keyboard as a stick: WASD or the arrows move, Shift runs, and Space jumps.
const held = new Set<string>();
addEventListener('keydown', ({ code }) => held.add(code));
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => {
  held.clear();
});

const isHeld = (...codes: string[]): boolean => codes.some((code) => held.has(code));

// `right` and `ahead` are as the camera sees them, and together have length 1 or 0.
export function readKeys(): { right: number; ahead: number; runs: boolean; jumps: boolean } {
  const right = Number(isHeld('KeyD', 'ArrowRight')) - Number(isHeld('KeyA', 'ArrowLeft'));
  const ahead = Number(isHeld('KeyW', 'ArrowUp')) - Number(isHeld('KeyS', 'ArrowDown'));
  const length = Math.hypot(right, ahead) || 1;
  const runs = isHeld('ShiftLeft', 'ShiftRight');
  return { right: right / length, ahead: ahead / length, runs, jumps: isHeld('Space') };
}
