FROM node:24-trixie-slim AS build
WORKDIR /opt/forgepilot
COPY package.json package-lock.json ./
# Every native module ships prebuilt, and a server has no use for Electron's download.
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/bundle.js && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-trixie-slim
# Debian removes a package's old version with each security update, so a pinned one would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git openssh-client procps socat tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -m 0700 -o node -g node /data \
  && install -d -o node -g node /projects
WORKDIR /opt/forgepilot
COPY --from=build /opt/forgepilot/package.json ./
COPY --from=build /opt/forgepilot/node_modules node_modules
COPY --from=build /opt/forgepilot/dist dist
RUN chmod +x dist/cli/index.js && ln -s /opt/forgepilot/dist/cli/index.js /usr/local/bin/forgepilot

ENV FORGEPILOT_HOME=/data
# The base image's user "node", by number, so that an orchestrator can see that it is not root.
USER 1000:1000
WORKDIR /projects
VOLUME /data
EXPOSE 7437
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7437/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# The broker and its workers outlive the processes that start them, and need an init to reap them.
ENTRYPOINT ["tini", "--", "forgepilot"]
CMD ["serve", "--host", "0.0.0.0"]
