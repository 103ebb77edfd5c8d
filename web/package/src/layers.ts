import type { ToolParameters } from './generated/fields.js';

export { layerNames } from './generated/fields.js';

/** What ground may be made of. Those after "mud" appear only where they are painted. */
export type Layer = NonNullable<ToolParameters['paint']['layer']>;
