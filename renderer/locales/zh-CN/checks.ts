export const checks = {
  checks: {
    title: '检查',
    setup: '项目准备',
    staleHint: '运行之后文件又有改动，此结果已不能说明当前状态。',
    none: '没有检查',
    noneHint: '未在此项目中检测到检查。新建任务时可以指定检查命令。',
  },
  verdicts: {
    passed: { label: '检查全部通过' },
    failed: { label: '检查未通过', warning: '此变更至少有一项检查未通过。你仍然可以应用，之后也可以回滚。' },
    notRun: { label: '检查未运行', warning: '并非所有检查都在当前文件上运行过，此变更未经测试。应用后可以回滚。' },
    unchecked: { label: '没有可运行的检查', warning: '此任务没有任何检查，变更未经测试。应用后可以回滚。' },
  },
};
