import type { storage as english } from '../en/storage';

export const storage: typeof english = {
  worktrees: {
    title: '工作树',
    total: '共占用 {size}',
    measure: '重新统计',
    clean: '删除空闲和无主的工作树（{size}）',
    empty: '没有工作树',
    emptyHint: '每个任务都在项目的副本中工作。用完的副本会保留，让下一个任务更快开始。',
    lastUsed: '上次使用：{age}',
    stranded: '{path} 不属于任何任务。请取走需要的内容，然后将其删除。',
    states: { inUse: '使用中', unapplied: '有未应用的改动', free: '空闲', orphan: '无主' },
  },
  setup: {
    label: '准备命令',
    hint: '批准计划后在每个新工作树中运行，不经过 shell。例如：npm run generate',
    notTrusted: '在你允许此项目运行命令之前，它不会运行。',
    save: '保存命令',
  },
};
