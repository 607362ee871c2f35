const goOn = 'Nothing is lost. Resume to allow as much again, or raise the limit in Settings.';

export const limits = {
  roleLacks: {
    read: 'Your role may not read files.',
    edit: 'Your role may look, but not make changes.',
    check: 'Your role may not run checks.',
    command: 'Your role may not run commands.',
    configure: 'Your role may not change trust, access, models or settings.',
  },
  policy: {
    you: 'You',
    identity: '{user}, with the role {role} in the tenant {tenant}',
    allowed: 'You may',
    abilities: { read: 'Read', edit: 'Edit', check: 'Run checks', command: 'Run commands', configure: 'Configure' },
    taskCap: 'Cost of a task',
    noCap: 'No cap',
    budget: 'Daily budget',
    spent: '{budget} · {spent} spent today',
    denyShell: 'Denied commands',
    denyPaths: 'Denied paths',
    denyDomains: 'Denied domains',
    layers: 'Set in',
    present: 'in force',
    absent: 'absent',
  },
  limits: {
    raise: 'Raise the limit',
    rounds: {
      title: 'Paused at the limit of rounds ({value})',
      hint: 'Nothing is lost. Resume to allow as many again, or raise the limit in Settings.',
    },
    toolCalls: { title: 'Paused at the limit of tool calls ({value})', hint: goOn },
    minutes: { title: 'Paused at the limit of running time ({value} min)', hint: goOn },
    tokens: { title: 'Paused at the limit of tokens ({value})', hint: goOn },
    cost: { title: 'Paused at the limit of cost (${value})', hint: goOn },
    filesCreated: { title: 'Paused at the limit of files created ({value})', hint: goOn },
    filesChanged: { title: 'Paused at the limit of files changed ({value})', hint: goOn },
    linesChanged: { title: 'Paused at the limit of lines changed ({value})', hint: goOn },
    roleCost: {
      title: 'Paused at the cost that your role allows (${value})',
      hint: 'Nothing is lost. Someone whose role allows more can resume it.',
    },
    dailyBudget: {
      title: 'Paused: today’s budget (${value}) is used up',
      hint: 'Nothing is lost. Resume after midnight UTC, or when the budget is raised in the policy.',
    },
    repeatedCalls: {
      title: 'Paused after {value} identical calls in a row',
      hint: 'The model seems stuck. Send it a hint, or resume to let it try again.',
    },
    invalidReplies: {
      title: 'Paused after {value} replies that moved nothing on',
      hint: 'Send a hint or resume. If it keeps happening, choose a model that calls tools reliably.',
    },
  },
};
