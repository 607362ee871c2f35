import type { Catalogue } from '../translator';

export const web: Catalogue = {
  'Give one such as https://example.com/page.': '请填写 https://example.com/page 这样的地址。',
  'The address is longer than {0} characters.': '地址超过了{0}个字符。',
  '{0} is denied by the domain rule "{1}".': '域名规则“{1}”禁止访问{0}。',
  '{0} is a private address that is not listed.': '{0}是未列出的内网地址。',
  'Only the user can list it, with "forgepilot web setup --private" or on the Web tab of Extensions.':
    '只有用户可以列出它：使用“forgepilot web setup --private”，或在“扩展”的“网页”标签页中添加。',
  'The answer from {0} is larger than {1} KB.': '{0}的响应超过了{1} KB。',
  'The request to {0} failed ({1}).': '对{0}的请求失败 ({1})。',
  'Check the address and the connection, then try again.': '请检查地址和网络连接后重试。',
  '{0} redirects more than {1} times.': '{0}的重定向超过了{1}次。',
  '{0} did not finish answering in {1} seconds.': '{0}未在{1}秒内完成响应。',
  'The request was cancelled.': '请求已取消。',
};
