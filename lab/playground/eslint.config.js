import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(js.configs.recommended, typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    eqeqeq: 'error',
    'max-len': ['error', 100],
    'max-lines-per-function': ['error', 80],
    // tsc knows the browser's names, and checks them.
    'no-undef': 'off',
    quotes: ['error', 'single', 'avoid-escape'],
    semi: 'error',
  },
});
