# OpenAI's action, through Economizer. Copy it to .github/workflows/, and put your copy of Economizer in place of OWNER.
name: Agent
on:
  workflow_dispatch:
    inputs:
      task: { description: What the agent is to do, required: true }

permissions:
  contents: read
  # The server must accept the job's token. In the chart:
  #   oidc.jobs: [{ kind: github, repos: [github.com/OWNER/*], trusted: true }]
  id-token: write

jobs:
  # The job's name is its workload: it gets a turn budget and tool masks of its own.
  agent:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      # With no prompt it installs Codex and starts the proxy that holds the key. It comes first, since it puts its own
      # Codex at the front of the PATH.
      - uses: openai/codex-action@v1
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          codex-version: 0.177.4
      - uses: OWNER/economizer@v0.3.0
        with:
          url: ${{ vars.ECONOMIZER_URL }}
          agent: codex
      - id: agent
        run: printenv TASK | codex exec --sandbox workspace-write
        env:
          TASK: ${{ inputs.task }}
      - id: tests
        run: npm ci && npm test
      - uses: OWNER/economizer@v0.3.0
        if: ${{ !cancelled() }}
        with:
          # An agent that failed or was stopped has not done its task, though no test ran.
          outcome: ${{ steps.agent.outcome == 'failure' && 'failure' || steps.tests.outcome }}
