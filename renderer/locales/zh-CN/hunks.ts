import type { hunks as english } from '../en/hunks';

export const hunks: typeof english = {
  choices: {
    acceptHunk: '接受',
    rejectHunk: '拒绝',
    acceptFile: '接受文件',
    rejectFile: '拒绝文件',
    states: {
      toApply: { accepted: '已接受', partly: '部分接受', rejected: '已拒绝' },
      applied: { accepted: '已应用', partly: '部分应用', rejected: '未应用' },
      undone: { accepted: '已回滚', partly: '已回滚', rejected: '未应用' },
    },
  },
  hunk: {
    name: '改动块 {number}/{total}',
    leftOut: { toApply: '不会应用', applied: '未应用', undone: '未应用' },
    rewrite: '重写…',
  },
  file: {
    modified: '已修改',
    editedByHand: '手动编辑过',
    step: '计划第 {number} 步：{title}',
    restore: '还原此文件…',
    restoreTitle: '还原此文件？',
    restoreEffect:
      '任务工作树中对它的所有修改都会撤销，它将不再属于此变更。你自己的文件夹不受影响，还原前会先保存还原点。',
    restoreConfirm: '还原文件',
    testFlags: {
      deleted: { label: '测试被删除', warning: '这里似乎删除了测试，即使检查通过，可信度也会降低。' },
      skipped: { label: '测试被跳过', warning: '这里似乎跳过了测试，即使检查通过，可信度也会降低。' },
      weakened: { label: '测试被削弱', warning: '这里的测试断言似乎变少了，即使检查通过，可信度也会降低。' },
    },
  },
  comment: {
    onLine: '评论第 {line} 行',
    onLineHint: '就这一行提问，或说明要怎么改…',
    rewrite: '重写此改动块',
    rewriteHint: '希望怎么改？',
    send: '发送给模型',
    cancel: '取消',
  },
  notes: {
    summary: '摘要',
    finding: '第 {line} 行的评审意见',
    headings: { sideEffects: '附带影响', openProblems: '未解决的问题', manualChecks: '需手动验证' },
    counts: {
      sideEffects: '{count} 项附带影响',
      openProblems: '{count} 个未解决的问题',
      manualChecks: '{count} 项需手动验证',
    },
  },
  whitespace: {
    ignore: '忽略空白',
    ignored: '缩进和行尾空格的改动不再标出。',
    stillApplied: '缩进和行尾空格的改动不再标出，但仍会照常应用。',
  },
  reviewKeys: {
    title: '键盘快捷键',
    hint: '焦点位于变更栏时可用。',
    close: '关闭',
    commands: {
      nextHunk: '下一个改动块',
      previousHunk: '上一个改动块',
      nextFile: '下一个文件',
      previousFile: '上一个文件',
      acceptHunk: '接受改动块',
      rejectHunk: '拒绝改动块',
      acceptFile: '接受整个文件',
      rejectFile: '拒绝整个文件',
      comment: '评论光标所在行',
      rewrite: '要求重写改动块',
      whitespace: '忽略或显示空白',
      help: '显示快捷键',
    },
  },
};
