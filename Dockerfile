# docs/clients.md says how to run this image.
FROM node:26-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm pack

FROM node:26-slim
RUN --mount=from=build,source=/source,target=/source \
    npm install --global /source/mini-druid-*.tgz && npm cache clean --force && install -d -o node -g node /data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 8888 8081 8082 8090
HEALTHCHECK --interval=2s --start-period=60s \
    CMD ["node", "-e", "fetch('http://127.0.0.1:8888/status/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
# It refuses to start without MINI_DRUID_CREDENTIALS or --allow-anonymous.
ENTRYPOINT ["mini-druid", "serve", "--host", "0.0.0.0"]
