name: evalbot
description: Record an evaluation on the default branch, and gate it everywhere else.
branding:
  icon: check-circle
  color: green

inputs:
  url:
    description: Where the runner can reach `evalbot serve`.
    required: true
  token:
    description: The suite's token, from `/eval token SUITE` in Slack.
    required: true
  record:
    description: What to score, in the words of a command, such as `run=new.run judgments=qrels.txt params=model:small`.
    required: true
  limits:
    description: The gate's limits, such as `min=recall:0.8 max_drop=0.02`. Without any, it allows for noise.
    default: ""
  github-token:
    description: For the comment on a pull request. It needs `pull-requests` set to `write`.
    default: ${{ github.token }}

outputs:
  id:
    description: The evaluation's number, if it was stored.
    value: ${{ steps.evalbot.outputs.id }}
  outcome:
    description: One of `recorded`, `passed`, `failed` and `not-run`.
    value: ${{ steps.evalbot.outputs.outcome }}

runs:
  using: composite
  steps:
    - id: evalbot
      shell: bash
      run: python3 "$GITHUB_ACTION_PATH/client/run_action.py"
      env:
        EVALBOT_URL: ${{ inputs.url }}
        EVALBOT_TOKEN: ${{ inputs.token }}
        EVALBOT_RECORD: ${{ inputs.record }}
        EVALBOT_LIMITS: ${{ inputs.limits }}
        EVALBOT_GITHUB_TOKEN: ${{ inputs.github-token }}
        EVALBOT_MATRIX_JOB: ${{ strategy.job-index }}
