// The entry point of `loam-terrain`: everything that the package exports.
export { loadLoam } from './loam.js';
export { LoamError } from './errors.js';
export { modelNames } from './art.js';
export { layerNames, scatterRules, tools } from './generated/fields.js';

export type { Art, GrainOptions, Model, ModelName, Swatch, Texturing } from './art.js';
export type {
    CapsulesCollider,
    Collider,
    ColliderChanges,
    Colliders,
    CollidersOptions,
    GridCollider,
    Interest,
    TrianglesCollider,
} from './colliders.js';
export type { Band, ColormapOptions, PaintFunction } from './colormaps.js';
export type { AsyncOptions } from './core.js';
export type {
    AfterFunction,
    GenerateOptions,
    HeightFunction,
    HeightfieldOptions,
    ImportOptions,
    ImportSource,
    Named,
    TerrainDocument,
    TerrainOptions,
} from './creation.js';
export type { Conflict, Delta, DeltaOptions, Merge, NewId } from './deltas.js';
export type { ApplyOptions, Brush, Edit, Reach, Stroke, Target, ToolName } from './edits.js';
export type { LoamErrorCode } from './errors.js';
export type { ExportFormat, ExportOptions, Exported } from './exporting.js';
export type {
    BiomeOptions,
    BiomeRegion,
    Biomes,
    Instance,
    Lake,
    River,
    ScatterInfo,
    ScatterRule,
    Waters,
} from './features.js';
export type {
    GenerateValues as GeneratorSettings,
    PropertiesFields as PropertyChanges,
    PropertiesValues as Properties,
    ToolParameters,
} from './generated/fields.js';
export type * from './geometry.js';
export type {
    Capsule,
    Contact,
    DensitySample,
    Footprint,
    Foundation,
    Ground,
    GroundPoint,
    Hit,
    Ray,
    Sight,
    WaterSample,
} from './ground.js';
export type { LogLevel, WorldOptions } from './host.js';
export type { Layer } from './layers.js';
export type { LoadOptions, Loam, OpenOptions } from './loam.js';
export type { Mesh, MeshOptions } from './meshes.js';
export type { Noise, NoiseGrid, NoiseOptions } from './noise.js';
export type { Viewer } from './streaming.js';
export type { Channels, ChunkInfo, ChunkKey, TerrainInfo } from './terrain_info.js';
export type { Terrain } from './terrain.js';
export type { Tile } from './tiles.js';
export type {
    DensityFunction,
    DensityGrid,
    Solid,
    VolumeOptions,
    VoxelChanges,
    VoxelMeshOptions,
    VoxelPiece,
    VoxelStream,
    VoxelStreamOptions,
} from './voxels.js';
export type { Walker, WalkerOptions } from './walker.js';
export type { History, World, WorldStats } from './world.js';
