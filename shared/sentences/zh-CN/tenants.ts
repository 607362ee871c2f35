import type { Catalogue } from '../translator';

export const tenants: Catalogue = {
  '{0} cannot be read: {1}.': '无法读取 {0}：{1}。',
  'No stored token is accepted.': '已保存的令牌一律不被接受。',
  'Repair or remove the file, and restart the broker.': '请修复或删除该文件，然后重启后台服务。',
  'There are {0} tokens already.': '已有 {0} 个令牌。',
  'Revoke one first.': '请先吊销一个。',
  'There is no token with that id.': '没有该 ID 的令牌。',
  '"forgepilot tokens" lists them.': '可用“forgepilot tokens”列出令牌。',
  'This reaches outside the sandbox, which the tenant {0} may not.': '此操作会越出沙箱，而租户 {0} 无此权限。',
  'The server\'s owner can allow it with "forgepilot tenants unconfine {0}".':
    '服务器所有者可用“forgepilot tenants unconfine {0}”授权。',
  'This use of "{0}" is for the server\'s owner alone.': '只有服务器所有者才能这样使用“{0}”。',
  '{0} belongs to a repository that reaches outside the roots.': '{0} 所属的仓库超出了根目录的范围。',
  'Use a whole clone of its own, which lies in no other repository.': '请使用独立、完整且不在其他仓库之内的克隆。',
  'Give the whole path of a folder in your roots.': '请给出你的根目录内某个文件夹的完整路径。',
  "{0} is outside your tenant's roots.": '{0} 不在你所属租户的根目录内。',
  'The owner of the server sets them with "forgepilot tenants roots".':
    '根目录由服务器所有者用“forgepilot tenants roots”设置。',
  "{0} would open the server's own files to the tenant.": '{0} 会把服务器自己的文件暴露给租户。',
  'A root must not hold the home folder, nor overlap with ForgePilot or its data folder.':
    '根目录不能包含主目录，也不能与 ForgePilot 或其数据文件夹重叠。',
  '{0} overlaps with a root of the tenant {1}.': '{0} 与租户 {1} 的根目录重叠。',
  'Give each tenant folders of its own.': '请为每个租户指定各自的文件夹。',
  '{0} is not a root of the tenant {1}.': '{0} 不是租户 {1} 的根目录。',
  'There is no tenant "{0}".': '没有租户“{0}”。',
  'Add it with "forgepilot tenants add".': '请用“forgepilot tenants add”添加。',
  'The tenant "{0}" is your own, and cannot be shared.': '租户“{0}”属于你自己，不能共享。',
  '"{0}" is the name of a device on Windows.': '“{0}”是 Windows 的设备名。',
  '{0} takes git settings from another file.': '{0} 引用了其他文件中的 git 设置。',
  "A tenant's repository must keep its settings in that one file, of at most 1 MB, with no include.":
    '租户的仓库必须把设置都放在这一个文件中，大小不超过 1 MB，且不能使用 include。',
  'Choose another name for the tenant.': '请为租户换一个名称。',
  'There is a tenant "{0}" already.': '租户“{0}”已存在。',
  "A stored token cannot use the server's variable {0}.": '已保存的令牌不能使用服务器的变量 {0}。',
  'Give the model a key of its own.': '请为该模型单独提供密钥。',
};
