# Runs one task through Economizer in GitHub Actions. Copy it to .github/workflows/.
name: Agent
on:
  workflow_dispatch:
    inputs:
      task: { description: What the agent is to do, required: true }

permissions:
  contents: read
  # Economizer asks GitHub for the job's token. The chart must accept it:
  #   oidc.jobs: [{ kind: github, repos: [github.com/OWNER/*], trusted: true }]
  id-token: write

jobs:
  # The job's name is its workload: it gets a turn budget and tool masks of its own.
  agent:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      # Built from ../agent.Dockerfile. The runner's workspace belongs to user 1001.
      image: ${{ vars.AGENT_IMAGE }}
      options: --user 1001
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - name: Run the agent, and report whether the tests pass
        run: economizer run --verify 'npm test' -- claude -p "$TASK" --allowedTools 'Bash,Read,Edit'
        env:
          TASK: ${{ inputs.task }}
          ECONOMIZER_URL: ${{ vars.ECONOMIZER_URL }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - run: git diff
