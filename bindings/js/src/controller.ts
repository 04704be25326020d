/** The locomotion controller: any clips become a character that obeys a stick. See gait/controller.h. */
import type { Database } from './database.ts';
import { call, callFor, times } from './native/call.ts';
import type { Enums, Outputs } from './native/generated.ts';
import { scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import { pointerField, structVariable, type Options } from './native/values.ts';
import type { Clip, Pack } from './pack.ts';

/** How clips are chosen: by `blend`, by `distance` matching too, or by motion `matching` too. */
export type Style = Enums['gait_style'];

/** What a clip is used for, such as `idle`, `cycle` or `stop`. */
export type Role = Enums['gait_role'];

export type ControllerOptions = Options<'gait_controller_options'> & {
  /** A match database of the pack's clips. Default: one is built from the cast. */
  database?: Database;
};

/** One use of a clip in the cast. */
export type CastPart = Outputs['gait_part'] & {
  /** The clip that plays this part. */
  clip: Clip;
};

/** What a steered character is doing. */
export type Locomotion = Outputs['gait_locomotion'] & {
  /** The name of the clip with the most weight. */
  clipName: string;
};

/** Casts a pack's clips by their motion. Any number of characters may share it. */
export class Controller extends Owned<'gait_controller'> {
  /** The speed of the cast's walk, in the clips' units a second. */
  readonly walkSpeed: number = call('gait_controller_walk_speed', this);
  /** The speed of its fastest cycle that goes ahead, which may be the walk. */
  readonly runSpeed: number = call('gait_controller_run_speed', this);
  readonly #clips: readonly Clip[];

  /** Throws, and says why, if no clip walks or runs. */
  constructor(pack: Pack, options?: ControllerOptions) {
    super(callFor('gait_controller_create', pack, options), 'gait_controller_destroy', pack);
    if (options?.database) this.retain(options.database);
    this.#clips = pack.clips;
  }

  /** Which clips it uses for what, in order of role. */
  cast(): CastPart[] {
    return scoped(() => {
      const part = structVariable('gait_part');
      return times(call('gait_controller_part_count', this), (index) => {
        call('gait_controller_part', this, index, part);
        const pointer = pointerField('gait_part', part, 'clip');
        const clip = this.#clips.find((each) => each.address === pointer) as Clip;
        return { ...part.read(), clip };
      });
    });
  }
}
