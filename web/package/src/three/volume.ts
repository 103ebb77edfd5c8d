// Draws a volume, or the caves of a heightfield, with the meshes of a VoxelStream.
import { type BufferGeometry, Group, type Material, type Mesh } from 'three';
import * as abi from '../generated/abi.js';
import { layerNames } from '../generated/fields.js';
import type { TerrainInfo } from '../terrain_info.js';
import type { Terrain } from '../terrain.js';
import type { VoxelPiece, VoxelStream } from '../voxels.js';
import { GroundVertices } from './ground_geometry.js';
import type { GroundLook } from './ground_look.js';
import { type Part, type View, createStaticMesh, unlessPending } from './part.js';
import { TILE_CELLS } from './tile_geometry.js';

/** For ambient occlusion in caves: the metres under the open ground at which the sky's light has fallen to 1/e. */
const OCCLUSION_DEPTH = 5;
const REACH_VOXELS = 1000;

export interface VolumeSetup {
    material: Material;
    look: GroundLook;
    /** The option `detail`. A volume has far more triangles than a heightfield, so it uses a third of that distance. */
    detail: number;
}

function geometryOf({ mesh }: VoxelPiece, look: GroundLook): BufferGeometry {
    const vertices = new GroundVertices(mesh.positions.length / 3);
    const [layers, depths] = [mesh.layers!, mesh.depths!];
    const { size, offsets, sizes } = abi.LayerMix;
    vertices.positions.set(mesh.positions);
    vertices.normals.set(mesh.normals);
    depths.forEach((depth, at) => {
        vertices.openness[at] = 0.03 + 0.97 * Math.exp(-Math.max(depth, 0) / OCCLUSION_DEPTH);
        const [ids, weights] = [at * size + offsets.ids, at * size + offsets.weights];
        for (let i = 0; i < sizes.ids && layers[weights + i] > 0; i++) {
            vertices.addLayer(at, layerNames[layers[ids + i]], layers[weights + i], look);
        }
    });
    return vertices.toGeometry(mesh.origin, mesh.indices!);
}

export class Volume implements Part {
    readonly root = new Group();
    readonly #terrain: Terrain;
    readonly #setup: VolumeSetup;
    readonly #meshes = new Map<number, Mesh>();
    /** The meshes of an earlier stream. They stay on show until the new stream has settled. */
    #outdated: Mesh[] = [];
    #stream?: { of: Terrain; radius: number; pieces: VoxelStream };
    #voxels: Terrain | null = null;

    constructor(terrain: Terrain, setup: VolumeSetup) {
        this.#terrain = terrain;
        this.#setup = setup;
        this.groundChanged();
    }

    update({ info, eye, distance, deadline }: View): boolean {
        const radius = Math.min(distance, this.#reach(info));
        if (this.#stream && (this.#stream.of !== this.#voxels || this.#stream.radius !== radius)) {
            this.lookChanged();
        }
        if (!this.#voxels) {
            this.dispose();
            return true;
        }
        const distances = info.kind === 'voxel' ? [(this.#setup.detail / 3) * info.cell.x] : undefined;
        const { pieces } = (this.#stream ??= {
            of: this.#voxels,
            radius,
            pieces: this.#voxels.createVoxelStream({ distances, loadRadius: radius, layers: true, milliseconds: 2 }),
        });
        do {
            const changes = unlessPending(() => pieces.update(eye));
            if (!changes) {
                return false;
            }
            this.#show(changes.removed, changes.added, changes.isSettled);
            if (changes.isSettled) {
                return true;
            }
        } while (performance.now() < deadline);
        return false;
    }

    groundChanged(): void {
        this.#voxels = this.#terrain.info().kind === 'voxel' ? this.#terrain : this.#terrain.caves;
    }

    lookChanged(): void {
        this.#stream?.pieces.dispose();
        this.#stream = undefined;
        this.#outdated.push(...this.#meshes.values());
        this.#meshes.clear();
    }

    dispose(): void {
        this.lookChanged();
        this.#show([], [], true);
    }

    /**
     * Metres out to which voxels are meshed. Caves must reach as far as full-detail tiles can, since those tiles have
     * holes for the caves' mouths.
     */
    #reach({ kind, cell, domain }: TerrainInfo): number {
        if (kind === 'heightfield') {
            return (1.2 * this.#setup.detail + 3 * TILE_CELLS) * Math.max(cell.x, cell.z);
        }
        return (domain === 'endless' ? 1 : 8) * REACH_VOXELS * cell.x;
    }

    #show(removed: number[], added: VoxelPiece[], isSettled: boolean): void {
        const gone = [...removed.map((id) => this.#meshes.get(id)!), ...(isSettled ? this.#outdated.splice(0) : [])];
        gone.forEach((mesh) => mesh.removeFromParent().geometry.dispose());
        removed.forEach((id) => this.#meshes.delete(id));
        for (const piece of added) {
            const mesh = createStaticMesh(
                geometryOf(piece, this.#setup.look),
                this.#setup.material,
                piece.mesh.origin,
                true,
            );
            this.#meshes.set(piece.id, mesh);
            this.root.add(mesh);
        }
    }
}
