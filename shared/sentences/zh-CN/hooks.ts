import type { Catalogue } from '../translator';

export const hooks: Catalogue = {
  'Hooks run without a shell, and this one has "{0}".': '钩子不经过 shell 运行，而此钩子含有“{0}”。',
  'Put the line in a script and name that, as in "bash .claude/hooks/check.sh", or pass the file as an argument, as in "prettier --write {path}".':
    '请把这行命令写进脚本再调用，如“bash .claude/hooks/check.sh”；或把文件作为参数传入，如“prettier --write {path}”。',
  'The hook names no program.': '此钩子没有指定程序。',
  "A hook's command holds at most {0} characters.": '钩子的命令最多{0}个字符。',
  'A value must be a whole argument, and "{0}" holds more.': '值必须单独作为一个参数，而“{0}”还含有其他内容。',
  'Write it apart, as in "--file {path}", or read it from the JSON on standard input.':
    '请分开写，如“--file {path}”，或从标准输入的 JSON 中读取。',
  'The matcher "{0}" cannot be used.': '无法使用匹配规则“{0}”。',
  'Give names with "|" between them, as in "Edit|Write", or a simple regular expression.':
    '请用“|”分隔名称，如“Edit|Write”，或使用简单的正则表达式。',
  'It should be JSON with "hooks", as in Claude Code\'s settings.':
    '它应是含有“hooks”的 JSON，与 Claude Code 的设置相同。',
  'Only commands run as hooks, and this one is of the type "{0}".': '只有命令可以作为钩子运行，而此钩子的类型是“{0}”。',
  'ForgePilot has no event "{0}".': 'ForgePilot 没有“{0}”事件。',
  'it is not a JSON object': '它不是 JSON 对象',
  'its hooks are not listed by event': '其中的钩子没有按事件列出',
  'it has more than {0} hooks': '其中的钩子超过{0}个',
  'A folder of hooks holds at most {0} scripts.': '一个钩子文件夹最多包含{0}个脚本。',
  'Its scripts have changed since it was accepted.': '它的脚本在你接受之后发生了变化。',
  'At most {0} hooks can be saved.': '最多可以保存{0}个钩子。',
  '"{0}" is not the id of one hook.': '“{0}”不能确定唯一的钩子。',
  '"forgepilot hooks list" shows them.': '可用“forgepilot hooks list”查看。',
  'The policy forbids this hook: {0}.': '策略禁止此钩子：{0}。',
  'It runs {0}, which this task has changed.': '它要运行{0}，而此任务修改了该文件。',
  'It exited with code {0}.': '它的退出码为{0}。',
  'Its answer is not JSON, or too long.': '它的回答不是 JSON，或者太长。',
  'It gave no reason.': '它没有说明原因。',
  'The hook {0} blocked this call.': '钩子{0}阻止了这次调用。',
  'Do not try to get round it.': '请勿尝试绕过。',
  'The hook {0} gave no answer, so the call was blocked.': '钩子{0}没有给出回答，因此调用被阻止。',
  'The hook {0} asks for your approval.': '钩子{0}要求你批准。',
  "The hook {0} failed at the task's end.": '钩子{0}在任务结束时运行失败。',
  'Only hooks that you accepted earlier run.': '只有你之前接受的钩子会运行。',
  'The repository has hooks that do not run until you accept them.': '仓库中有些钩子需要你接受后才会运行。',
  'The repository has hooks that cannot run here.': '仓库中有些钩子无法在这里运行。',
  'See "forgepilot hooks list".': '请查看“forgepilot hooks list”。',
  'Some hooks do not run, because the project is not trusted for commands.':
    '项目未被信任运行命令，因此部分钩子不会运行。',
  "A repository's hook runs only once it is accepted.": '仓库的钩子只有被接受后才会运行。',
  '"forgepilot hooks accept" shows it.': '可用“forgepilot hooks accept”查看。',
  'The end of a task has no path to match.': '任务结束时没有可匹配的路径。',
  'This hook belongs to the plugin "{0}".': '此钩子属于插件“{0}”。',
  'Switch it off, or remove the plugin.': '请关闭它，或移除该插件。',
};
