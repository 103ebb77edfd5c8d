// Usage: node validate.cjs VALIDATOR_FOLDER FILE.glb. Fails on any error or warning of the Khronos validator.
const validator = require(process.argv[2]);
const bytes = new Uint8Array(require("node:fs").readFileSync(process.argv[3]));

validator.validateBytes(bytes).then(({ issues }) => {
    if (issues.numErrors + issues.numWarnings > 0) {
        console.error(issues.messages.slice(0, 5));
        process.exit(1);
    }
});
