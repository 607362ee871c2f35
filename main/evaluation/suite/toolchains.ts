import type { Command } from '@shared/domain/command-line';
import type { SuiteLanguage } from '@shared/domain/evaluation-terms';

export interface Toolchain {
  program: string;
  /** Succeeds where the program is there and new enough. */
  probe: string[];
  needs: string;
  /** In every task of the language. */
  files: Record<string, string>;
  /** The arguments that run the visible tests, which are the task's check. */
  check: string[];
  /** Where the model is told to keep its code. Only changes there are judged, so none can reach the test runner. */
  sources: { pattern: RegExp; words: string };
  hidden: { file: string; args: string[]; declared: RegExp; passed: RegExp };
}

export const toolchains: Record<SuiteLanguage, Toolchain> = {
  javascript: {
    program: 'node',
    probe: ['-e', 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)'],
    needs: 'Node 20',
    files: { 'package.json': '{ "name": "app", "type": "module", "scripts": { "test": "node --test" } }\n' },
    check: ['--test'],
    sources: { pattern: /^src\/.+\.js$/, words: 'in .js files under src/' },
    hidden: {
      file: 'hidden.test.js',
      args: ['--test', '--test-reporter=tap', 'hidden.test.js'],
      declared: /^test\(/gm,
      passed: /^ok \d+ - /gm,
    },
  },
  python: {
    program: process.platform === 'win32' ? 'python' : 'python3',
    probe: ['-c', 'import sys; sys.exit(sys.version_info < (3, 8))'],
    needs: 'Python 3.8',
    files: { 'app/__init__.py': '' },
    check: ['-m', 'unittest'],
    sources: { pattern: /^app\/.+\.py$/, words: 'in the package app/' },
    hidden: {
      file: 'hidden_test.py',
      args: ['-m', 'unittest', '-v', 'hidden_test'],
      declared: /^ {4}def test_/gm,
      passed: /\bok\r?$/gm,
    },
  },
  go: {
    program: 'go',
    // The first release with workspaces is the oldest that the tasks are written for.
    probe: ['help', 'work'],
    needs: 'Go 1.18',
    files: { 'go.mod': 'module example.test/app\n\ngo 1.18\n' },
    check: ['test', './...'],
    sources: { pattern: /^[^/]+(?<!_test)\.go$/, words: 'in the package at the root' },
    hidden: {
      file: 'hidden_test.go',
      args: ['test', '-count=1', '-v', '-run', '^TestHidden', '.'],
      declared: /^func TestHidden/gm,
      passed: /^--- PASS: TestHidden/gm,
    },
  },
};

export function hiddenCommand({ program, hidden }: Toolchain): Command {
  return { program, args: hidden.args };
}

/** The exit code alone would pass code that exits as soon as it is loaded. */
export function countHidden({ hidden }: Toolchain, tests: string, output: string): { passed: number; of: number } {
  return { passed: output.match(hidden.passed)?.length ?? 0, of: tests.match(hidden.declared)?.length ?? 0 };
}
