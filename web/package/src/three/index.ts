// The entry point of `loam-terrain/three`.
export { Daylight, type DaylightOptions } from './daylight.js';
export { TerrainObject, type TerrainObjectOptions } from './terrain_object.js';
