import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import typescript from 'typescript-eslint';

const source = ['{main,workers,cli,shared,migrations,renderer,editors}/**/*.{ts,vue}'];

export default defineConfig(
  globalIgnores(['dist', 'release', '.runtime', 'test-results', 'playwright-report']),
  js.configs.recommended,
  typescript.configs.strict,
  // Prettier owns the layout rules that the larger Vue presets add.
  vue.configs['flat/essential'],
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 500],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/no-invalid-void-type': 'off',
      'no-restricted-imports': [
        'error',
        { name: 'node:child_process', importNames: ['exec', 'execSync'], message: 'No shell strings.' },
      ],
    },
  },
  {
    files: ['renderer/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
  },
  {
    files: source,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['{main,workers,cli,shared,migrations,editors}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ['tests/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  // These index arrays for every byte or posting, where a fallback would cost time.
  {
    files: [
      'workers/indexer/{context/words,store/{postings,word-counts,build-segment},text/{grams,gram-evaluator}}.ts',
    ],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
);
