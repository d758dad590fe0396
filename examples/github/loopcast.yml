# Copy this to .github/workflows/loopcast.yml, and name your copy of loopcast's repository under "uses".
name: loopcast
on: pull_request

permissions:
  contents: read
  security-events: write # only for the SARIF upload
  actions: read # that too, in a private repository

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the review needs the merge base
          persist-credentials: false

      # This annotates the diff, and writes the job's summary.
      - id: loopcast
        uses: your-org/loopcast@main
        with:
          fail-on: race
          args: |
            --device=xeon-16
            --min-speedup=2

      # Leave this out if the repository has no code scanning.
      - if: ${{ !cancelled() && steps.loopcast.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.loopcast.outputs.sarif }}
          category: loopcast
