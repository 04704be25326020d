/** Carries an engine's animations of morph targets through a pack, as named curves. */
import type { SkeletonCurve } from './pack.ts';
import type { Scene } from './scene.ts';

/** One morph target of an engine's mesh. */
export interface Morph {
  /** Tells it from the model's other morph targets. */
  name: string;
  weight: number;
}

/**
 * A named curve is 0 where no clip animates it, but a morph target may rest at any weight. So each
 * curve holds the difference from the weight at rest.
 */
export class MorphCurves {
  readonly #setters = new Map<string, (value: number) => void>();

  constructor(private readonly scene: Scene) {}

  add(animation: number, morph: Morph, times: ArrayLike<number>, weights: ArrayLike<number>): void {
    const rest = morph.weight;
    const differences = Array.from(weights, (weight) => weight - rest);
    this.scene.setCurve(animation, morph.name, times, differences);
    this.#setters.set(morph.name, (value) => (morph.weight = rest + value));
  }

  setter({ name }: SkeletonCurve): ((value: number) => void) | undefined {
    return this.#setters.get(name);
  }
}
