// Usage: node delatin.mjs NPM_FOLDER SQUARE.r32 MAX_ERROR. Prints the seconds that delatin took, and its triangles.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, path, maxError] = process.argv.slice(2);
const { default: Delatin } = await import(pathToFileURL(`${folder}/node_modules/delatin/index.js`));
const heights = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
const side = Math.sqrt(heights.length);

// A short first run warms up the JIT compiler.
new Delatin(heights.subarray(0, 200 * side), side, 200).run(Number(maxError));

const start = performance.now();
const mesh = new Delatin(heights, side, side);
mesh.run(Number(maxError));
console.log((performance.now() - start) / 1000, mesh.triangles.length / 3);
