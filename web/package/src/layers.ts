// The names of the ground layers.
import type { ToolParameters } from './generated/fields.js';

export { layerNames } from './generated/fields.js';

/** A ground layer: a material such as "grass" or "rock". The layers after "mud" appear only where they are painted. */
export type Layer = NonNullable<ToolParameters['paint']['layer']>;
