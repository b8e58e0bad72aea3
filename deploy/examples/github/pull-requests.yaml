# Tells Economizer which commits were merged, which is how interactive work is judged. Copy it to .github/workflows/, and
# put your copy of Economizer in place of OWNER.
name: Report pull requests
# Only a trusted job may report. A scheduled one on a protected branch can be; one that a pull request starts never is.
on:
  schedule:
    - cron: '17 */6 * * *'

permissions:
  pull-requests: read
  id-token: write

jobs:
  report:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: OWNER/economizer@v0.3.0
        with:
          url: ${{ vars.ECONOMIZER_URL }}
          # Longer than the schedule's step, so that a run that GitHub drops loses nothing.
          pull-request-hours: 24
