// A scatter model as three.js geometry and materials, and the instanced meshes that draw many copies of it.
import {
    BufferAttribute,
    BufferGeometry,
    DoubleSide,
    Group,
    InstancedMesh,
    type Material,
    Matrix4,
    type Mesh,
    MeshPhysicalMaterial,
    type Object3D,
} from 'three';
import type { Model } from '../art.js';
import { occlusionFactor } from './impostors.js';
import { alphaTestedTexture } from './textures.js';

/** The geometry and materials of one model. */
export interface RenderModel {
    pieces: { geometry: BufferGeometry; material: Material | Material[] }[];
    dispose(): void;
}

/** Lists each triangle twice, once for each side. With DoubleSide, three would flip the normals of back faces. */
function bothSides(indices: Uint32Array): number[] {
    return [...indices, ...[...indices].reverse()];
}

export function toRenderModel(model: Model): RenderModel {
    const colours = model.colours.map((value, at) => value * occlusionFactor(model.openness[Math.floor(at / 3)]));
    const pieces = model.parts.map(({ indices, image }) => {
        const isCut = image.data.some((value, at) => at % 4 === 3 && value < 128);
        const geometry = new BufferGeometry()
            .setAttribute('position', new BufferAttribute(model.positions, 3))
            .setAttribute('normal', new BufferAttribute(model.normals, 3))
            .setAttribute('uv', new BufferAttribute(model.uvs, 2))
            .setAttribute('color', new BufferAttribute(colours, 3))
            .setIndex(bothSides(indices));
        const settings = {
            map: alphaTestedTexture(image),
            vertexColors: true,
            alphaTest: isCut ? 0.5 : 0,
            shadowSide: DoubleSide,
        };
        // Foliage gets no specular light, since its normals describe the crown and not the leaves.
        return { geometry, material: new MeshPhysicalMaterial({ ...settings, specularIntensity: isCut ? 0 : 0.3 }) };
    });
    return {
        pieces,
        dispose: () =>
            pieces.forEach(({ geometry, material }) =>
                [geometry, material, material.map!].forEach((own) => own.dispose()),
            ),
    };
}

/** Copies the geometry of one of the user's models. Its materials are shared, and stay the user's to dispose of. */
export function renderModelFromObject(model: Object3D): RenderModel {
    const pieces: RenderModel['pieces'] = [];
    model.updateWorldMatrix(true, true);
    const toModel = model.parent?.matrixWorld.clone().invert() ?? new Matrix4();
    model.traverse((object) => {
        const { isMesh, geometry, material, matrixWorld } = object as Mesh;
        if (isMesh) {
            pieces.push({ geometry: geometry.clone().applyMatrix4(toModel.clone().multiply(matrixWorld)), material });
        }
    });
    return { pieces, dispose: () => pieces.forEach(({ geometry }) => geometry.dispose()) };
}

/**
 * Many instances of one model. Fill it with `begin`, `push` and `end`. It keeps its InstancedMeshes from one fill to
 * the next, since WebGPURenderer builds a shader for each new one.
 */
export class InstancedModel extends Group {
    readonly #model: RenderModel;
    readonly #castsShadows: boolean;
    #matrices = new Float32Array(0);
    #count = 0;

    constructor(model: RenderModel, castsShadows: boolean) {
        super();
        this.#model = model;
        this.#castsShadows = castsShadows;
    }

    /** Forgets all instances. */
    begin(): void {
        this.#count = 0;
    }

    /** Adds the instances of `matrices` from index `start` up to `end`, translated by `shift`. */
    push(matrices: Float32Array, shift: readonly number[], start = 0, end = matrices.length / 16): void {
        const first = 16 * this.#count;
        this.#count += end - start;
        if (16 * this.#count > this.#matrices.length) {
            const old = this.#matrices;
            this.#matrices = new Float32Array(16 * Math.max(2 * this.#count, 2048));
            this.#matrices.set(old);
        }
        this.#matrices.set(matrices.subarray(16 * start, 16 * end), first);
        for (let at = first + 12; at < 16 * this.#count; at += 16) {
            this.#matrices[at] += shift[0];
            this.#matrices[at + 1] += shift[1];
            this.#matrices[at + 2] += shift[2];
        }
    }

    /** Marks the instances for upload. The meshes are made anew only if the buffer has grown. */
    end(): void {
        if (this.#count > 0 && this.#meshes[0]?.instanceMatrix.array !== this.#matrices) {
            this.dispose();
            for (const { geometry, material } of this.#model.pieces) {
                const mesh = new InstancedMesh(geometry, material, this.#matrices.length / 16);
                mesh.instanceMatrix.array = this.#matrices;
                this.add(
                    Object.assign(mesh, { castShadow: this.#castsShadows, receiveShadow: true, frustumCulled: false }),
                );
            }
        }
        for (const mesh of this.#meshes) {
            mesh.count = this.#count;
            mesh.visible = this.#count > 0;
            mesh.instanceMatrix.clearUpdateRanges();
            mesh.instanceMatrix.addUpdateRange(0, 16 * Math.max(this.#count, 1));
            mesh.instanceMatrix.needsUpdate = true;
        }
    }

    override dispose(): void {
        this.#meshes.forEach((mesh) => mesh.dispose());
        this.clear();
    }

    get #meshes(): InstancedMesh[] {
        return this.children as InstancedMesh[];
    }
}
