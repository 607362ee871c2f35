import type { branches as english } from '../en/branches';

export const branches: typeof english = {
  waysOut: {
    menu: '其他取用变更的方式',
    export: '保存为补丁',
    exportHint: '将已接受的部分存为可供 git apply 使用的文件',
    nothingToExport: '变更中已没有被接受的部分。',
    commit: '提交…',
    commitHint: '提交到任务的分支，或拣选到你的分支',
    noBranch: '此任务就地工作，因此没有分支',
  },
  commit: {
    title: '提交已接受的变更',
    description: '你自己未提交的工作不会进入此提交，也不会推送任何内容。',
    message: '提交信息',
    author: '作者：{author}',
    redraft: '放弃我的修改',
    destination: '如何处理此提交',
    detachedHead: '分离的 HEAD',
    ways: {
      commit: { label: '提交到任务的分支', hint: '提交到 {branch}，任务不会结束。', confirm: '提交' },
      keep: {
        label: '保留分支并结束',
        hint: '任务结束，{branch} 会保留，供你合并或推送。',
        confirm: '提交并结束',
      },
      cherryPick: {
        label: '拣选到 {current}',
        hint: '任务结束，变更进入你的分支和文件。',
        confirm: '提交并拣选',
      },
    },
    replaces: '它将取代此任务先前的提交 {id}。',
    leavesOut: '任务开始时包含你未提交的工作，此变更尚未在不含这些工作的情况下检查过。',
    skipped: { hooks: '不会运行仓库的提交钩子。', signing: '你的 git 设置要求签名，但此提交不会签名。' },
    states: {
      committed: '已提交到 {branch}：{id}',
      kept: '已保留分支 {branch}：{id}',
      picked: '已拣选到 {branch}：{id}',
    },
    outdated: '它与你当前接受的变更已不一致。再次提交即可替换。',
    rollbackLeavesCommit: '回滚只会在文件中撤销变更，提交仍会保留。',
    rolledBack: '提交仍然存在。撤销的内容以未提交的改动留在你的文件中。',
    cutShort: '拣选被中断。变更已写入你的文件，但尚未进入你的分支。',
    finish: '完成拣选',
    discardEffect: '任务将结束，其工作树会被删除。分支 {branch} 及其提交会保留。',
  },
};
