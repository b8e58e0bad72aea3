# One image for every service and the command line:  docker build -f deploy/Dockerfile -t economizer:0.3.0 .

FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY nest-cli.json tsconfig.json ./
COPY scripts scripts
COPY libs libs
COPY apps apps
RUN npm run -s build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund
RUN mkdir bin && ln -s ../dist/economizer.js bin/economizer

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json ./
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
ENV NODE_ENV=production ECONOMIZER_HOST=0.0.0.0 PATH=/app/bin:$PATH
# A number, because Kubernetes cannot tell that a name is not root.
USER 1000:1000
EXPOSE 7420
CMD ["node", "dist/api.js"]
