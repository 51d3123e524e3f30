# Records a run from main every night, and gates each pull request against it.
# It has not been run on GitHub. A pull request from a fork gets no secrets, and is skipped.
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
  pull-requests: write

jobs:
  evaluate:
    if: github.event_name == 'schedule' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    env:
      EVALBOT_URL: ${{ vars.EVALBOT_URL }}
      EVALBOT_TOKEN: ${{ secrets.EVALBOT_TOKEN }}
      BUILD: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "$SOURCE#subdirectory=client"
        env:
          SOURCE: ${{ vars.EVALBOT_SOURCE }}

      - name: Make the run (replace this with your own command)
        run: ./search --queries queries.tsv > new.run

      - name: Record
        if: github.event_name == 'schedule'
        run: evalbot-client search run=new.run judgments=qrels.txt commit="$GITHUB_SHA" link="$BUILD"

      - name: Gate
        if: github.event_name == 'pull_request'
        env:
          TAG: pr-${{ github.event.number }}
        run: >
          evalbot-client --markdown gate search run=new.run tag="$TAG" commit="$GITHUB_SHA"
          link="$BUILD" min=recall:0.8 max_drop=0.02 > report.md

      - name: Report, in the summary and in one comment
        if: ${{ !cancelled() && github.event_name == 'pull_request' && hashFiles('report.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          cat report.md >> "$GITHUB_STEP_SUMMARY"
          printf '\n<!-- evalbot -->\n' >> report.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.type == "Bot" and (.body | contains("<!-- evalbot -->"))) | .id'
          comment=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | sed -n 1p)
          if [ -n "$comment" ]; then
            gh api --silent -X PATCH "$issues/comments/$comment" -F body=@report.md
          else
            gh api --silent "$issues/$NUMBER/comments" -F body=@report.md
          fi
