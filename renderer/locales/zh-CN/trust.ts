export const trust = {
  trust: {
    title: '你在多大程度上信任 {name}？',
    description: '选择任务可以在此文件夹中做什么。你可以随时更改。',
    neededToEdit: '此任务需要修改文件，但项目是只读的。请提高信任级别后继续，已输入的内容会保留。',
    level: '信任级别',
    current: '信任：{level}',
    change: '更改信任级别',
    levels: {
      'read-only': { label: '只读', hint: '分析、计划和评审。不修改任何文件，也不运行任何命令。', confirm: '保持只读' },
      write: {
        label: '修改文件',
        hint: '还可以在独立的工作树中修改文件，并在你确认后应用。不运行命令和检查。',
        confirm: '允许修改',
      },
      commands: {
        label: '修改并运行命令',
        hint: '还可以运行检查和已批准的命令。命令以你的身份运行，没有沙箱，请只对可信的代码选择此项。',
        confirm: '允许修改和运行命令',
      },
    },
  },
};
