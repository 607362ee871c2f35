import type { recovery as english } from '../en/recovery';

export const recovery: typeof english = {
  restoration: {
    title: 'ForgePilot 的数据库已损坏',
    restored: '已恢复 {time} 的备份。此后的任务和设置已丢失，项目中的文件不受影响。',
    empty: '没有完好的备份，因此已从空数据库启动。项目中的文件不受影响。',
    keptAs: '损坏的文件保留在',
    dismiss: '知道了',
  },
};
