# Lets bubblewrap confine each command inside the container. It needs the namespaces and mounts that Docker's default
# profiles forbid, so the container as a whole is confined less.
services:
  forgepilot:
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
