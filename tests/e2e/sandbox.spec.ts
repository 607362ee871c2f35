import { explainProblem } from '@shared/domain/sandbox-problems';
import { probeSandbox } from '@shared/node/sandbox-probe';
import { calls, plans } from '../support/model-server';
import { greeter } from '../support/project';
import { expect, test } from './window';

const node = (file: string, more: object = {}) => calls('run_command', { program: 'node', args: [file], ...more });

test('a denial is named, and a background job shows its output and can be stopped', async ({ openWindow }) => {
  const { problem } = await probeSandbox(process.env.PATH);
  if (problem) test.skip(true, explainProblem(problem).message);
  const files = {
    ...greeter,
    'server.js': "require('http').createServer().listen(4100, () => console.log('Listening'))",
    'sign.js': "require('fs').readFileSync('signing.key')",
    'signing.key': 'made up',
  };
  const app = await openWindow({
    files,
    script: {
      planner: [plans(['greet.js'], ['node server.js', 'node sign.js'])],
      coder: [node('sign.js'), node('server.js', { background: true, port: 4100 }), node('unplanned.js')],
    },
  });
  const { page, conversation } = app;
  await app.startTask('Try the server', { approvePlan: true });

  const job = page.getByRole('list', { name: 'Background jobs' }).getByRole('listitem');
  await expect(job).toContainText(/node server\.js\s*Port 4100/);
  await conversation.getByText('Blocked by the sandbox').click();
  await conversation.getByText('Blocked by the sandbox').last().click();
  await expect(conversation.getByText('The sandbox hides this file. signing.key')).toBeVisible();
  await app.button('Show the panel').click();
  await expect(page.getByRole('log', { name: 'Output of node server.js' })).toContainText('Listening');

  await job.getByRole('button', { name: 'Stop' }).click();
  await expect(job).toHaveCount(0);
  await expect(page.getByRole('log', { name: 'Output of node server.js' }).last()).toContainText('The job has ended');
});
