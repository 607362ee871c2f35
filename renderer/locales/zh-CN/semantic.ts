import type { semantic as english } from '../en/semantic';

export const semantic: typeof english = {
  semantic: {
    title: '语义搜索',
    description: '当需求的用词与代码不同时，嵌入模型可以帮助找到相关文件。',
    states: {
      off: '已关闭',
      reading: '正在查看文件',
      embedding: '正在生成向量',
      ready: '已就绪',
      paused: '已随索引暂停',
      failed: '已停止',
    },
    profile: '嵌入模型',
    choose: '选择已保存的模型',
    noProfiles: '还没有保存任何模型。请添加一个嵌入模型。',
    consent:
      '此项目的代码将发送到 {baseUrl}，由 {model} 生成向量。之后的改动会在后台继续发送，用来查找相关文件的需求文本也会发送。',
    safeguards: '敏感文件和禁止访问的文件绝不会发送，已知的机密值会被遮盖。',
    turnOn: '发送代码并开启',
    turnOff: '关闭语义搜索',
    offTitle: '关闭语义搜索？',
    offEffect: '将不再发送任何内容，向量也会被删除。再次开启时会重新发送全部代码。',
    sendsTo: '代码会发送到 {profile}（{baseUrl}）。',
    progress: '已生成向量的代码块：{embedded} / {chunks}，占用 {size}',
    limit:
      '已达到 {limit} 个代码块的上限，有 {count} 个文件未包含。可从索引中排除一些文件夹来腾出空间。 | 已达到 {limit} 个代码块的上限，有 {count} 个文件未包含。可从索引中排除一些文件夹来腾出空间。',
    rankedWithout: '上一次排序没有用到语义搜索。',
    add: '添加嵌入模型',
    addHint: '例如 nomic-embed-text。任务仍使用原来的模型。',
    testAndSave: '测试并保存',
  },
};
