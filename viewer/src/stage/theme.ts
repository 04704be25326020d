/** The style sheet's colours, for the 3D view. */
import { Color } from 'three';

const known = new Map<string, Color>();

/** By the name of a CSS variable. */
export function colour(name: string): Color {
  const read = () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  const found = known.get(name) ?? new Color(read().trim());
  known.set(name, found);
  return found;
}
