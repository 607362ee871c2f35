import type { Catalogue } from '../translator';

export const notify: Catalogue = {
  'There is no channel "{0}".': '没有名为“{0}”的渠道。',
  '"forgepilot notify" lists them.': '“forgepilot notify”可以列出它们。',
  '{0} is not on the outbound allowlist.': '{0}不在出站允许列表中。',
  'The server\'s owner can add it with "forgepilot notify allow {0}".':
    '服务器所有者可以用“forgepilot notify allow {0}”添加它。',
  "Unlock it, or have the server's owner name a variable that holds the secret.":
    '请解锁，或请服务器所有者指定一个保存该密钥的环境变量。',
  "The keychain has lost the channel's secret.": '钥匙串中已没有该渠道的密钥。',
  "The data folder's webhooks.key is missing, or does not open the channel's secret.":
    '数据文件夹中的 webhooks.key 已丢失，或无法解开该渠道的密钥。',
  'Set the channel up again.': '请重新设置该渠道。',
  "The secret's variable {0} is not set.": '密钥的环境变量{0}未设置。',
  'Set it where the server or the app is started.': '请在启动服务器或应用的环境中设置它。',
  'The secret has not the form that this channel needs.': '密钥的格式不符合该渠道的要求。',
  'A signing secret is one line of at least 16 characters.': '签名密钥应为一行，且至少有 16 个字符。',
  'Give the token from BotFather, which has digits, a colon and letters.':
    '请填写 BotFather 提供的令牌，它由数字、冒号和字母组成。',
  "Give the robot's webhook address, or the key at its end.": '请填写机器人的 Webhook 地址，或地址末尾的 key。',
  "Give the application's Token, which has 3 to 32 letters and digits.": '请填写应用的 Token（3 到 32 位字母或数字）。',
  "Give the application's EncodingAESKey, which has 43 letters and digits.":
    '请填写应用的 EncodingAESKey（43 位字母或数字）。',
  '{0} has asked for a pause, of which {1} seconds are left.': '{0}要求暂停发送，还需等待{1}秒。',
  '{0} did not take the message ({1}).': '{0}没有接受这条消息 ({1})。',
  'The channel "{0}" receives, so it has nothing to send.': '渠道“{0}”只用于接收，没有可发送的内容。',
  'Send it a signed request, and look at its deliveries.': '请向它发送一个已签名的请求，再查看投递记录。',
  "Only the server's owner may name a variable or change the allowlist.":
    '只有服务器所有者可以指定环境变量或修改允许列表。',
  'Ask them to run "forgepilot notify" on the server, as your tenant.':
    '请对方在服务器上以你的租户身份运行“forgepilot notify”。',
  'This channel needs "{0}".': '该渠道需要“{0}”。',
  "Give the service's address alone, and the token or the key as the secret.":
    '这里只填写服务地址，令牌或 key 请作为密钥填写。',
  'The tenant has no valid token with that id.': '该租户没有此 ID 的有效令牌。',
  "A channel cannot have a higher role than yours, or than its token's.": '渠道的角色不能高于你或其令牌的角色。',
  "A Telegram chat is a number, or a channel's name after an @.": 'Telegram 会话应为数字，或以 @ 开头的频道名。',
  'A channel of the kind {0} has no "{1}".': '{0}类型的渠道没有“{1}”这一项。',
  'The name "{0}" is taken by a channel of another kind.': '名称“{0}”已被另一类型的渠道使用。',
  'There can be at most {0} channels.': '最多只能有{0}个渠道。',
  'The message is for another key or another company.': '这条消息使用了其他密钥，或属于其他企业。',
  "{0} is not among the channel's senders.": '{0}不在该渠道允许的发送者之列。',
  'The channel has no valid token of its tenant to run under.': '该渠道没有可用于运行任务的有效租户令牌。',
  'Set the channel up again with --token-id.': '请使用 --token-id 重新设置该渠道。',
  'This request has been received before.': '此前已收到过这个请求。',
  'Sign each request anew, with the present time.': '请用当前时间为每个请求重新签名。',
  "The request's time is more than five minutes from the server's.": '请求的时间与服务器相差超过五分钟。',
};
