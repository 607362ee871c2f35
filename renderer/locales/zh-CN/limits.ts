const goOn = '进度不会丢失。继续后可再使用同样多的额度，也可以在设置中调高上限。';

export const limits = {
  roleLacks: {
    read: '你的角色不能读取文件。',
    edit: '你的角色只能查看，不能修改。',
    check: '你的角色不能运行检查。',
    command: '你的角色不能运行命令。',
    configure: '你的角色不能更改信任、访问权限、模型或设置。',
  },
  policy: {
    you: '身份',
    identity: '{user}，租户 {tenant}，角色 {role}',
    allowed: '权限',
    abilities: { read: '读取', edit: '编辑', check: '运行检查', command: '运行命令', configure: '配置' },
    taskCap: '单个任务费用',
    noCap: '无上限',
    budget: '每日预算',
    spent: '{budget} · 今日已用 {spent}',
    denyShell: '禁止的命令',
    denyPaths: '禁止的路径',
    denyDomains: '禁止的域名',
    layers: '来源',
    present: '已生效',
    absent: '不存在',
  },
  limits: {
    raise: '调高上限',
    rounds: {
      title: '已达到轮数上限（{value}），任务已暂停',
      hint: '进度不会丢失。继续后可再进行同样多轮，也可以在设置中调高上限。',
    },
    toolCalls: { title: '已达到工具调用次数上限（{value}），任务已暂停', hint: goOn },
    minutes: { title: '已达到运行时间上限（{value} 分钟），任务已暂停', hint: goOn },
    tokens: { title: '已达到 token 上限（{value}），任务已暂停', hint: goOn },
    cost: { title: '已达到费用上限（${value}），任务已暂停', hint: goOn },
    filesCreated: { title: '已达到新建文件数上限（{value}），任务已暂停', hint: goOn },
    filesChanged: { title: '已达到改动文件数上限（{value}），任务已暂停', hint: goOn },
    linesChanged: { title: '已达到改动行数上限（{value}），任务已暂停', hint: goOn },
    roleCost: {
      title: '已达到你的角色允许的费用（${value}），任务已暂停',
      hint: '进度不会丢失。额度更高的角色可以继续此任务。',
    },
    dailyBudget: {
      title: '今日预算（${value}）已用完，任务已暂停',
      hint: '进度不会丢失。可在 UTC 零点之后，或在策略中调高预算后继续。',
    },
    repeatedCalls: {
      title: '连续 {value} 次相同的调用，任务已暂停',
      hint: '模型似乎卡住了。可以发消息给它提示，或继续让它重试。',
    },
    invalidReplies: {
      title: '连续 {value} 次回复没有进展，任务已暂停',
      hint: '可以发消息提示或直接继续。如果反复出现，请换用能稳定调用工具的模型。',
    },
  },
};
