// Compiles the TypeScript, gathers the package in OUTPUT/loam-terrain, and packs it beside that.
// Usage: node pack.js MODULE_FOLDER OUTPUT VERSION
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inPackage } from './headers.js';

const [moduleFolder, output, version] = process.argv.slice(2);
const folder = join(output, 'loam-terrain');

function run(program, ...words) {
    if (spawnSync(program, words, { stdio: 'inherit' }).status !== 0) {
        console.error(`pack.js: ${program} failed`);
        process.exit(1);
    }
}

rmSync(folder, { recursive: true, force: true });
run(inPackage('../node_modules/.bin/tsc'), '--project', inPackage('tsconfig.json'), '--outDir', join(folder, 'dist'));
cpSync(join(moduleFolder, 'loam.js'), join(folder, 'dist/emscripten.js'));
cpSync(inPackage('src/emscripten.d.ts'), join(folder, 'dist/emscripten.d.ts'));
cpSync(join(moduleFolder, 'loam.wasm'), join(folder, 'dist/loam.wasm'));
cpSync(inPackage('../../LICENSE'), join(folder, 'LICENSE'));
cpSync(inPackage('../../docs/javascript.md'), join(folder, 'javascript.md'));
for (const name of ['README.md', 'example']) {
    cpSync(inPackage(name), join(folder, name), { recursive: true });
}
const manifest = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'));
writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: manifest.name, version, ...manifest }, null, 4));
run('npm', 'pack', '--silent', '--offline', '--pack-destination', output, folder);
