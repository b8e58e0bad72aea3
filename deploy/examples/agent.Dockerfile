# An agent beside the adapter, for job.yaml and github/container.yaml. Add your repository's toolchain.
#   docker build -f deploy/examples/agent.Dockerfile -t economizer-agent .

FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json LICENSE ./
COPY scripts scripts
COPY libs libs
COPY apps apps
RUN npm run -s pack:adapter && mv economizer-adapter-*.tgz adapter.tgz

# NODE_ENV stays unset: under production, npm leaves out a repository's test runner.
FROM node:24-bookworm-slim
WORKDIR /app
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/adapter.tgz ./
RUN npm install --global --no-audit --no-fund ./adapter.tgz @anthropic-ai/claude-code@2.1.358 && rm adapter.tgz
USER 1000:1000
