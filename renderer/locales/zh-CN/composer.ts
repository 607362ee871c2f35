import type { composer as english } from '../en/composer';

export const composer: typeof english = {
  references: {
    tooLong: '最多可选择 {count} 个字符，也可以添加整个文件。',
    tooMany: '一条消息最多带 {count} 项引用，请先移除一项。',
  },
};
