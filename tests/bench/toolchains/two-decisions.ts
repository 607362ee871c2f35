// An ordinary fix costs two decisions, with real toolchains in the sandbox. See docs/security.md.
import { expect, test } from 'vitest';
import { startBench } from '../../support/client';
import { calls, edits, plans } from '../../support/model-server';

const projects = {
  npm: {
    source: 'sum.js',
    oneTest: 'npm test -- sum.test.js',
    files: {
      'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
      'sum.js': 'exports.sum = (a, b) => a - b;\n',
      'sum.test.js': "require('assert').equal(require('./sum').sum(2, 3), 5);\n",
    },
  },
  Python: {
    source: 'calc.py',
    oneTest: 'python3 -m pytest -q test_calc.py',
    files: {
      'pyproject.toml': '[tool.pytest.ini_options]\n',
      'calc.py': 'def add(a, b):\n    return a - b\n',
      'test_calc.py': 'from calc import add\n\n\ndef test_add():\n    assert add(2, 3) == 5\n',
    },
  },
  Rust: {
    source: 'src/lib.rs',
    oneTest: 'cargo test adds',
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs':
        'pub fn sum(a: i32, b: i32) -> i32 {\n    a - b\n}\n\n#[test]\nfn adds() {\n    assert_eq!(sum(2, 3), 5);\n}\n',
    },
  },
  Go: {
    source: 'sum.go',
    oneTest: 'go test ./... -run TestSum',
    files: {
      'go.mod': 'module sum\n\ngo 1.21\n',
      'sum.go': 'package sum\n\nfunc Sum(a, b int) int { return a - b }\n',
      'sum_test.go':
        'package sum\n\nimport "testing"\n\nfunc TestSum(t *testing.T) {\n\tif Sum(2, 3) != 5 {\n\t\tt.Fail()\n\t}\n}\n',
    },
  },
};

function runs(line: string) {
  const [program, ...args] = line.split(' ');
  return calls('run_command', { program, args });
}

test.each(Object.entries(projects))(
  'a fix in a %s project asks exactly twice',
  async (_, { source, oneTest, files }) => {
    const coder = [runs('git status'), edits(source, 'a - b', 'a + b'), runs(oneTest), runs('git diff')];
    const { client, project, model } = await startBench({
      files,
      script: { planner: [plans([source])], coder },
      // The toolchains are there.
      env: { HOME: process.env.HOME },
    });
    const { id: taskId } = await client.runTask({ approvePlan: false });
    await client.call('tasks.approve', { taskId });
    expect(await client.settled(taskId)).toMatchObject({ waitingFor: { kind: 'patch' }, verdict: 'passed' });
    await client.call('tasks.apply', { taskId });

    const asked = (await client.events(taskId)).map(({ type }) => type).filter((type) => type.endsWith('-required'));
    expect(asked).toEqual(['plan-required', 'patch-required']);
    expect(model.toolResults('coder')[2]).toContain('Exit code 0.');
    expect(project.read(source)).toContain('a + b');
  },
);
