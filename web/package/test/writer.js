// Another program, for writers.test.js. Usage: node writer.js raise PATH TIMES | hold PATH
import { loadLoam } from '../../../build/web/loam-terrain/dist/index.js';

const loam = await loadLoam();
const [task, path, times] = process.argv.slice(2);

/** Whether the world was opened, raised by a metre and saved. */
async function raise(onProgress) {
    const world = await loam.openWorld(path);
    try {
        world.apply({ tool: 'raise', amount: 1 });
        await world.saveAsync(path, { onProgress });
        return true;
    } catch (error) {
        if (error.code !== 'busy') {
            throw error;
        }
        return false;
    } finally {
        world.dispose();
    }
}

if (task === 'hold') {
    // The process stops in the middle of its save, holding the lock, until it is killed.
    await raise(() => {
        console.log('saving');
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });
} else {
    let successes = 0;
    for (let i = 0; i < Number(times); i++) {
        successes += await raise();
    }
    console.log(successes);
}
