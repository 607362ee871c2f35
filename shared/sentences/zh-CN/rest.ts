import type { Catalogue } from '../translator';

export const rest: Catalogue = {
  'There are too many requests.': '请求过多。',
  'Wait a moment, then try again.': '请稍候再试。',
  'The body is over 1 MB.': '请求超过了 1 MB。',
  'Name large files of the project with @path in the goal.': '项目中的大文件请在目标里用 @路径 引用。',
  'The body is not UTF-8 text.': '请求体不是 UTF-8 文本。',
  'Send it in UTF-8, and uncompressed.': '请以 UTF-8 编码发送，且不要压缩。',
  'The body is not JSON.': '请求体不是 JSON。',
  'The patch is over 8 MB, which is too large for JSON.': '补丁超过 8 MB，无法以 JSON 返回。',
  'Ask for /patch in place of /diff.': '请改用 /patch 而不是 /diff。',
  'This idempotency key was used for a different request.': '此幂等键已用于另一个不同的请求。',
  'Use a new key for each task.': '请为每个任务使用新的幂等键。',
  'Last-Event-ID or "after" is not an id that this stream gave.': 'Last-Event-ID 或“after”不是此事件流给出的 ID。',
};
