# Records the default branch, and gates every pull request. It has not been run on GitHub.
# Copy it to .github/workflows/, replace OWNER and your own command, and set in the repository:
#   the secret EVALBOT_TOKEN   from `/eval token search`, for Actions and for Dependabot
#   the variable EVALBOT_URL   where the runner can reach `evalbot serve`
name: Search quality

on:
  push:
    branches: [main]
  pull_request:
  merge_group:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read
  pull-requests: write

jobs:
  evaluate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: ./search --queries queries.tsv > new.run
      - uses: OWNER/evalbot@main
        with:
          url: ${{ vars.EVALBOT_URL }}
          token: ${{ secrets.EVALBOT_TOKEN }}
          record: run=new.run judgments=qrels.txt
          limits: min=recall:0.8 max_drop=0.02
