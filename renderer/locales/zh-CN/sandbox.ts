export const sandbox = {
  sandbox: {
    confined: {
      'read-only': '命令在沙箱（{mechanism}）中运行：只能写入临时文件，无法读取凭据。',
      'workspace-write': '命令在沙箱（{mechanism}）中运行：只能写入此任务的文件，无法读取凭据。',
      container: '命令在 {image} 的 {mechanism} 容器中运行：只能写入此任务的文件，无法读取凭据。',
    },
    network: {
      none: '命令无法联网。',
      approved: '除你批准的安装等操作外，命令无法联网。',
      domains: '除 {domains} 以及你批准的安装等操作外，命令无法联网。',
    },
    unconfined: '命令将不受限制地运行，可以访问你的全部文件、凭据和网络。',
    cannotRun: '无法运行任何命令。',
    problems: {
      fullAccess: '此项目的沙箱级别为“完全访问”。',
      missingPrograms: '沙箱需要 {cause}，但本机没有。请用包管理器安装，例如“apt install bubblewrap socat”。',
      blocked:
        'bubblewrap 无法在此创建沙箱（{cause}）。请允许非特权用户命名空间；在 Ubuntu 上，请为 bwrap 添加允许“userns”的 AppArmor 配置。',
      unsupported: 'ForgePilot 在此系统上没有沙箱。请在 WSL 2 中运行，或选择“容器”沙箱级别。',
      noEngine: '未安装 Docker 或 Podman。请安装其中之一，或选择其他沙箱级别。',
      noImage: '此项目尚未设置容器镜像。请设置镜像，或选择其他沙箱级别。',
    },
    blocked: '被沙箱拦截',
    denials: {
      network: '沙箱拦截了网络访问。',
      write: '沙箱拦截了一次写入。',
      read: '沙箱隐藏了此文件。',
    },
    liftable: '模型可以请求仅解除这一项限制后重新运行，由你决定。',
    grantable: '将项目的敏感文件加入已授权文件后，命令即可读取它。',
    job: '后台作业',
    jobs: '后台作业',
    port: '端口 {port}',
    stop: '停止',
  },
};
