FROM node:26-slim AS build
WORKDIR /app
# Before the sources, so that a change to those does not install everything again.
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY scripts/build.js scripts/bundle.js scripts/
COPY public public
COPY src src
RUN npm run build

FROM node:26-slim
ENV NODE_ENV=production HOST=0.0.0.0 PORT=4000
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json schema.graphql ./
COPY bin bin
COPY public public
# The image's user "node". Kubernetes can only tell from a number that it is not root.
USER 1000:1000
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]
# No shell and no npm in between, so SIGTERM reaches the server, which drains.
ENTRYPOINT ["node", "bin/breakwater.js"]
CMD ["serve"]
