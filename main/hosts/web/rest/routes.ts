import { direct, type Route } from './route';
import { getDiff, listEvents, postTask } from './task-routes';
import { whoami } from './whoami';

/** Every JSON route that needs a token. The server and the OpenAPI document are both made from this table. */
export const routes: Route[] = [
  postTask,
  direct('GET', '/api/tasks', 'tasks.list', 'List tasks, newest first, a page at a time'),
  direct('GET', '/api/tasks/:taskId', 'tasks.get', 'Get a task'),
  direct('POST', '/api/tasks/:taskId/approve', 'tasks.approve', 'Approve the plan or the call that waits'),
  direct('POST', '/api/tasks/:taskId/reject', 'tasks.reject', 'Reject the plan or the call that waits'),
  direct('POST', '/api/tasks/:taskId/answer', 'tasks.answer', "Answer the task's questions, in order"),
  direct('POST', '/api/tasks/:taskId/send', 'tasks.send', "Add a message to the task's conversation"),
  direct('POST', '/api/tasks/:taskId/pause', 'tasks.pause', 'Pause a task'),
  direct('POST', '/api/tasks/:taskId/resume', 'tasks.resume', 'Resume a paused, interrupted or failed task'),
  direct('POST', '/api/tasks/:taskId/cancel', 'tasks.cancel', 'Cancel a task'),
  getDiff,
  direct('POST', '/api/tasks/:taskId/apply', 'tasks.apply', "Apply all or part of the change to the project's files"),
  direct('POST', '/api/tasks/:taskId/rollback', 'tasks.rollback', 'Undo an applied task, or discard an unapplied one'),
  listEvents,

  whoami,
  direct('GET', '/api/webhook', 'notify.webhook', "Get the tenant's status webhook"),
  direct('POST', '/api/webhook', 'notify.setWebhook', 'Set the status webhook, or remove it with a null url'),
  direct('GET', '/api/policy', 'policy.get', 'Get the policy in force, and its layers'),
  direct('GET', '/api/quota', 'quota.get', "Get the tenant's budget for today, and how many of its tasks run and wait"),
  direct(
    'GET',
    '/api/usage',
    'quota.usage',
    "Get use and cost by tenant and by day: all tenants' for the server's owner",
  ),
  direct(
    'GET',
    '/api/tenants',
    'tenants.list',
    "List the tenants and their roots: all for the server's owner, else your own",
  ),
  direct('GET', '/api/sessions', 'sessions.list', 'List the connections that are open now'),
  direct('GET', '/api/audit', 'audit.list', 'List audit records, newest first, a page at a time'),
  direct('GET', '/api/audit/verify', 'audit.verify', "Verify the chain of the tenant's audit log"),
];
