export const access = {
  access: {
    title: '访问权限',
    description: '此项目的任务可以接触什么。只能由你设置，项目中的文件无法改变。',
    sandbox: '沙箱',
    levels: {
      'read-only': { label: '只读', hint: '命令不能写入工作树，因此多数构建会失败。不能访问网络。' },
      'workspace-write': {
        label: '可写入工作树（默认）',
        hint: '命令只能写入工作树和专用的临时文件夹。不能访问凭据和网络。',
      },
      container: { label: '容器', hint: '命令通过 Docker 或 Podman 在你指定的镜像中运行。' },
      'full-access': { label: '完全访问', hint: '没有沙箱，命令以你的身份运行。' },
    },
    fullAccessWarning:
      '每条命令，以及模型编写的每个测试，都能读取和修改你的所有文件与凭据，并发送到任何地方。下面的列表将不再约束命令。',
    image: '镜像',
    imageHint: '需要包含项目所用的工具，例如 node:24。',
    useLevel: '使用此级别',
    add: '添加',
    remove: '移除 {entry}',
    rules: {
      title: '已保存的规则',
      reach: '规则对此项目的所有任务有效，严格模式除外。测试或构建命令还可以附加更多参数。',
      remove: '移除',
      none: '没有已保存的规则',
      noneHint: '任务请求审批时，你可以把该操作保存为项目规则。',
    },
    sections: {
      network: { title: '网络', hint: '写法如 example.com、*.example.com 或 example.com:443。' },
      paths: { title: '路径', hint: '写法同 .gitignore，相对于项目，如 docs/ 或 *.sql' },
      secrets: { title: '机密', hint: '.env 和私钥等文件默认就是敏感文件。' },
    },
    lists: {
      allowedDomains: { label: '允许的域名', hint: '所有命令都可以访问，web_fetch 读取时也不再询问。' },
      deniedDomains: { label: '拒绝的域名', hint: '无法访问，即使是你允许的安装命令。' },
      readablePaths: { label: '可读路径', hint: '模型只能读取这些路径。留空表示全部。' },
      writablePaths: { label: '可写路径', hint: '模型只能修改这些路径。留空表示全部。' },
      forbiddenPaths: { label: '禁止的路径', hint: '无论你批准什么，都不会被读取或修改。' },
      sensitivePaths: { label: '更多敏感文件', hint: '对模型和命令都不可见。' },
      grantedFiles: { label: '授权的文件', hint: '命令可以读取的敏感文件。' },
      grantedVariables: { label: '授权的变量', hint: '你的环境变量名，提供给检查和提出请求的命令。' },
    },
  },
};
