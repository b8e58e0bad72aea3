name: Economizer
description: Runs this job's coding agent under your organisation's policies, and reports how its work turned out.

inputs:
  url:
    description: The server's public address. By default ECONOMIZER_URL, which the first use in a job sets.
  agent:
    description: claude-code, codex, copilot, gemini, opencode or pi. In later steps its command starts it through `economizer run`.
  outcome:
    description: A step's outcome or the job's status, as the verdict on the tasks that the agent has run since the last one.
  pull-request-hours:
    description: Report the commits of the pull requests that were merged or closed within this many hours.
  package:
    description: What npm is to install as economizer-adapter, such as a tarball's URL. By default it is built from the action's own source.
  github-token:
    description: Reads the pull requests.
    default: ${{ github.token }}

outputs:
  executable:
    description: The path of the agent's launcher, for an action that takes one.
    value: ${{ steps.economizer.outputs.executable }}

# Inputs reach the scripts only as variables, so none is ever read as code.
runs:
  using: composite
  steps:
    - name: Install the adapter
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        if [ "$RUNNER_OS" = Windows ]; then
          echo '::error title=Economizer::The adapter needs a Linux or macOS runner.'
          exit 1
        fi
        prefix=$RUNNER_TEMP/economizer
        [ ! -x "$prefix/bin/economizer" ] || exit 0
        if [ -z "$PACKAGE" ]; then
          # In a copy, so that the action's own folder stays as it is.
          source=$(mktemp -d "$RUNNER_TEMP/economizer-source.XXXXXX")
          trap 'rm -rf "$source"' EXIT
          (cd "$GITHUB_ACTION_PATH" && cp -R package.json package-lock.json .npmrc tsconfig.json LICENSE scripts libs apps "$source")
          (cd "$source" && npm run -s pack:adapter >/dev/null)
          PACKAGE=$(echo "$source"/economizer-adapter-*.tgz)
        fi
        npm install --global --prefix "$prefix" --ignore-scripts --install-links --no-audit --no-fund -- "$PACKAGE"
        echo "$prefix/bin" >>"$GITHUB_PATH"
    - name: Sign in and report
      id: economizer
      shell: bash
      env:
        INPUT_URL: ${{ inputs.url }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_OUTCOME: ${{ inputs.outcome }}
        INPUT_PULL_REQUEST_HOURS: ${{ inputs.pull-request-hours }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
      run: node "$RUNNER_TEMP/economizer/lib/node_modules/economizer-adapter/dist/action.js"
