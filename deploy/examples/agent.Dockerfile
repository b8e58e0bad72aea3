# An agent beside the command line, for job.yaml and github-workflow.yaml. Add your repository's toolchain.
FROM economizer:0.2.0
# The base image says production, under which npm leaves out a repository's test runner.
ENV NODE_ENV=
USER 0
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
RUN npm install --global @anthropic-ai/claude-code@2.1.358
USER 1000:1000
