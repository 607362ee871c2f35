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
    states: { inUse: '使用中', unapplied: '有未应用的变更', free: '空闲', orphan: '无主' },
  },
  inPlace: {
    label: '就地工作，不使用工作树',
    hint: '适用于只能在自身文件夹中构建的项目。新任务将直接编辑你自己的文件。',
    title: '允许任务直接编辑你的文件？',
    warning:
      '改动会在你审阅之前写入你自己的文件。每个文件都会先保存副本，因此可以回滚。模型运行命令期间你所做的编辑会算作它的改动；命令写入的被忽略文件不会保存副本。',
    confirm: '就地工作',
    keep: '保留变更',
    interrupted:
      '它还没有改动文件，可以从中断处继续。 | 它对 {count} 个文件的改动已在你自己的文件夹中。 | 它对 {count} 个文件的改动已在你自己的文件夹中。',
    restoreEffect: '任务对它的改动将从你自己的文件中移除，你的改动会保留。此操作无法撤销。',
  },
  setup: {
    label: '准备命令',
    hint: '在每个新工作树中运行，不经过 shell：批准计划后、修复任务开始前，以及单独运行检查时。例如：npm run generate',
    notTrusted: '在你允许此项目运行命令之前，它不会运行。',
    save: '保存命令',
  },
};
