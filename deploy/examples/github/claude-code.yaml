# Anthropic's action, through Economizer. Copy it to .github/workflows/, and put your copy of Economizer in place of OWNER.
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
      - id: economizer
        uses: OWNER/economizer@v0.3.0
        with:
          url: ${{ vars.ECONOMIZER_URL }}
          agent: claude-code
      # Given an executable, Anthropic's action does not install Claude Code.
      - run: npm install --global @anthropic-ai/claude-code@2.1.358
      - id: agent
        uses: anthropics/claude-code-action@v1
        with:
          path_to_claude_code_executable: ${{ steps.economizer.outputs.executable }}
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ github.token }}
          prompt: ${{ inputs.task }}
          claude_args: --allowedTools Bash,Read,Edit
      - id: tests
        run: npm ci && npm test
      - uses: OWNER/economizer@v0.3.0
        if: ${{ !cancelled() }}
        with:
          # An agent that failed or was stopped has not done its task, though no test ran.
          outcome: ${{ steps.agent.outcome == 'failure' && 'failure' || steps.tests.outcome }}
