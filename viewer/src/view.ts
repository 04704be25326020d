/** One of the page's tabs. */
import type { StageSet } from './stage/set.ts';
import type { Viewpoint } from './stage/stage.ts';

export interface View {
  /** Each has the class of the area that it fills: left, right, bottom or overlay. */
  readonly panels: readonly HTMLElement[];
  /** Where its camera was last. */
  viewpoint: Viewpoint;
  /** Lets `dt` pass, and returns what to draw. */
  frame(dt: number, camera: Viewpoint): readonly StageSet[];
  /** A key that no control wanted. Returns whether it was used. */
  key(event: KeyboardEvent): boolean;
}
