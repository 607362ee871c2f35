export const trust = {
  trust: {
    title: '你在多大程度上信任 {name}？',
    description: '选择任务可以在此文件夹中做什么。你可以随时更改。',
    neededToEdit: '此任务需要修改文件，但项目是只读的。请提高信任级别后继续，已输入的内容会保留。',
    level: '信任级别',
    current: '信任：{level}',
    change: '更改信任级别',
    report: {
      dangerous: '看起来有危险',
      scripts: '脚本',
      configuration: 'MCP、任务和钩子',
      sensitiveFiles: '环境文件和机密文件',
      problems: '未能读取',
      truncated: '项目中还有未列出的内容。',
      caveat: '以上内容均未运行。脚本可能隐藏其真实行为。',
    },
    dangers: {
      downloadAndRun: '下载代码并运行',
      privilege: '请求管理员权限',
      credentials: '涉及你的密钥或凭据',
      encoded: '运行经过编码的文本，行为不透明',
      system: '改动系统或你的 shell',
      runsOnOpen: '编辑器打开此文件夹时自动运行',
      installHook: '安装依赖时自动运行',
      forcePush: '覆盖远程仓库的历史',
      recursiveDelete: '删除整个文件夹',
    },
    kinds: { mcp: 'MCP 服务器', tasks: '任务', hooks: '钩子', git: 'git 会启动的程序', build: '构建或安装时运行' },
    levels: {
      'read-only': { label: '只读', hint: '分析、计划和评审。不修改任何文件，也不运行任何命令。', confirm: '保持只读' },
      write: {
        label: '修改文件',
        hint: '还可以在独立的工作树中修改文件，并在你确认后应用。不运行命令和检查。',
        confirm: '允许修改',
      },
      commands: {
        label: '修改并运行命令',
        hint: '还可以运行检查和已批准的命令。本机有沙箱时在沙箱中运行，否则将以你的全部权限运行。',
        confirm: '允许修改和运行命令',
      },
    },
  },
};
