import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
    js.configs.recommended,
    {
        // Tests run in Node, and hand functions to the browser.
        languageOptions: { globals: { ...globals.browser, ...globals.node } },
        rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
    },
    {
        files: ['**/*.ts'],
        extends: [typescript.configs.recommendedTypeChecked],
        languageOptions: { parserOptions: { projectService: true } },
    },
);
