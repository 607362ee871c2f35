import type { code as english } from '../en/code';

export const code: typeof english = {
  pathOffer: {
    noDesktop: {
      title: '无法打开文件管理器',
      hint: 'ForgePilot 所在的机器在本次会话中没有桌面。下面是该机器上的路径。',
    },
    noClipboard: { title: '复制路径', hint: '此页面无法使用剪贴板，请选中路径后手动复制。' },
    path: '路径',
    copy: '复制路径',
    close: '关闭',
  },
  secrets: {
    masked: '此文件可能含有机密',
    maskedHint: '在你选择显示之前，内容会保持遮盖。',
    shown: '此文件中的机密正在显示',
    show: '显示内容',
    hide: '重新遮盖',
  },
};
