// Real toolchains in the sandbox. It needs them all, and their public registries. See docs/commands.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { commandEnvironment } from '@shared/node/command-environment';
import { expect, onTestFinished, test } from 'vitest';
import { startExecTask } from '../../support/exec-task';
import { createProject, type Files } from '../../support/project';

interface Toolchain {
  files: Files;
  /** What the user runs first, in their own checkout. */
  prepare?: string;
  install: string;
  check: string;
}

const toolchains: Record<string, Toolchain> = {
  'npm and tsx': {
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({ scripts: { test: 'tsx sum.ts' }, devDependencies: { tsx: '^4' } }),
      '.npmrc': 'fund=false\n',
      'sum.ts': "import assert from 'node:assert';\nconst sum: number = 2 + 3;\nassert.equal(sum, 5);\n",
    },
    install: 'npm install',
    check: 'npm test',
  },
  pytest: {
    files: {
      '.gitignore': '.venv\n',
      'test_sum.py': 'def test_sum(tmp_path):\n    (tmp_path / "f").write_text("5")\n',
    },
    prepare: 'python3 -m venv .venv',
    install: '.venv/bin/python -m pip install pytest',
    check: '.venv/bin/python -m pytest',
  },
  cargo: {
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
      'src/lib.rs': '#[test]\nfn sum() { assert_eq!(itoa::Buffer::new().format(2 + 3), "5"); }\n',
    },
    install: 'cargo fetch',
    check: 'cargo test',
  },
  go: {
    files: {
      'go.mod': 'module sum\n\ngo 1.21\n\nrequire github.com/google/uuid v1.6.0\n',
      'sum_test.go':
        'package sum\nimport ("testing"; "github.com/google/uuid")\nfunc TestId(t *testing.T) { uuid.New() }\n',
    },
    install: 'go mod tidy',
    check: 'go test -vet=off ./...',
  },
  maven: {
    files: {
      '.gitignore': 'target\n',
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>sum</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>`,
      'src/test/java/SumTest.java': 'public class SumTest { @org.junit.Test public void sum() { assert 2 + 3 == 5; } }',
    },
    install: 'mvn -B test',
    check: 'mvn -B test',
  },
};

/** The user has an empty home, so nothing is downloaded unless the test does it. */
async function setUp({ files, prepare }: Toolchain, usersCommand?: string) {
  const project = createProject(onTestFinished, files);
  const home = path.join(project.scratch, 'user');
  // As for anyone who has used Maven: the store is there, and lacks these packages.
  fs.mkdirSync(path.join(home, '.m2', 'repository'), { recursive: true });
  const env = { RUSTUP_HOME: path.join(homedir(), '.rustup'), ...commandEnvironment(project.env), HOME: home };
  for (const line of [prepare, usersCommand]) {
    const [program, ...args] = line?.split(' ') ?? [];
    const options = { cwd: project.root, env: { ...env, MAVEN_OPTS: `-Duser.home=${home}`, GOFLAGS: '-modcacherw' } };
    if (program) execFileSync(program, args, { ...options, stdio: 'pipe' });
  }
  const task = await startExecTask(project);
  task.scope.env = env;
  await task.approve();
  function run(line: string, open = false) {
    const [program, ...args] = line.split(' ');
    const sandbox = { ...task.sandbox!, network: { ...task.sandbox!.network, open } };
    return task.run(program!, args, { sandbox, timeoutMs: 600_000 });
  }
  async function passes(line: string, open = false) {
    const { exitCode, excerpt, denials } = await run(line, open);
    expect([exitCode, denials], excerpt).toEqual([0, []]);
  }
  return { run, passes, home };
}

test.each(Object.entries(toolchains))('%s: runs on what the user has downloaded', async (_, toolchain) => {
  await (await setUp(toolchain, toolchain.install)).passes(toolchain.check);
});

test.each(Object.entries(toolchains))('%s: an install is denied, then approved', async (_, toolchain) => {
  const { run, passes, home } = await setUp(toolchain);
  const before = fs.readdirSync(home, { recursive: true });
  const { denials, excerpt } = await run(toolchain.install);
  expect(denials, excerpt).toMatchObject([{ kind: 'network', lift: 'network' }]);
  await passes(toolchain.install, true);
  await passes(toolchain.check);
  expect(fs.readdirSync(home, { recursive: true })).toEqual(before);
});
