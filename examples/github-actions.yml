# Records a run from main every night, and gates each pull request against it.
# Copy to .github/workflows/, and set in the repository:
#   the secret EVALBOT_TOKEN      from `/eval token search`
#   the variable EVALBOT_URL      where `evalbot serve` is reached
#   the variable EVALBOT_SOURCE   evalbot's repository, as git+https://HOST/OWNER/evalbot
name: Search quality

on:
  pull_request:
  schedule:
    - cron: "0 3 * * *"

permissions:
  contents: read

jobs:
  evaluate:
    runs-on: ubuntu-latest
    env:
      EVALBOT_URL: ${{ vars.EVALBOT_URL }}
      EVALBOT_TOKEN: ${{ secrets.EVALBOT_TOKEN }}
      BUILD: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "$SOURCE"
        env:
          SOURCE: ${{ vars.EVALBOT_SOURCE }}

      - name: Make the run (replace this with your own command)
        run: ./search --queries queries.tsv > new.run

      - name: Record
        if: github.event_name == 'schedule'
        run: evalbot search run=new.run judgments=qrels.txt commit="$GITHUB_SHA" link="$BUILD"

      - name: Gate
        if: github.event_name == 'pull_request'
        env:
          TAG: pr-${{ github.event.number }}
        run: >
          evalbot gate search run=new.run tag="$TAG" commit="$GITHUB_SHA" link="$BUILD"
          min=recall:0.8 max_drop=0.02
