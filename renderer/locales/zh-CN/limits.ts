export const limits = {
  settings: {
    description: '更改会立即保存，并对所有项目生效。',
    saved: '已保存',
    appearance: '外观',
    limits: '限制',
    search: '搜索',
    bundled: '内置',
    themes: { system: '跟随系统', light: '浅色', dark: '深色' },
    theme: { label: '主题', hint: '浅色、深色，或与系统保持一致。' },
    language: { label: '语言', hint: '此窗口使用的语言。' },
    maxRounds: { label: '工具调用轮数', hint: '规划、编码或评审超过此轮数时任务会暂停，继续后可再进行同样多轮。' },
    maxRepairs: { label: '修复次数', hint: '检查失败后交回模型修复的最多次数。' },
    maxRunningTasks: { label: '同时运行的任务数', hint: '超出的任务将排队等待。' },
    commandTimeoutSeconds: { label: '命令超时（秒）', hint: '运行超过此时间的检查或命令将被终止。' },
    worktreeCapMb: {
      label: '工作树磁盘上限（MB）',
      hint: '超出后从最久未用的空闲工作树开始删除，绝不删除未应用的改动。设为 0 则不保留。',
    },
    ripgrepPath: { label: 'ripgrep 路径', hint: '用于搜索代码的其他 rg 程序。留空则使用内置版本。' },
  },
  limits: {
    raise: '调高上限',
    rounds: {
      title: '已达到轮数上限（{value}），任务已暂停',
      hint: '进度不会丢失。继续后可再进行同样多轮，也可以在设置中调高上限。',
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
