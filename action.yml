name: loopcast review
description: Report faster variants, predicted slowdowns and races in the C and OpenMP loops that a change touches.
branding:
  icon: activity
  color: orange

inputs:
  base:
    description: The commit or ref to compare with. The checkout must hold its history. The default is the pull request's base.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: Fail the step on a finding of these kinds, from race, slowdown and advice, with commas between them.
    default: ""
  args:
    description: More arguments for loopcast review, one on each line.
    default: ""
  binary:
    description: A loopcast executable to use. Without it, the action builds one from its own checkout and caches it.
    default: ""
  working-directory:
    description: A folder of the repository to review.
    default: .

outputs:
  markdown:
    description: The path of the summary.
    value: ${{ steps.review.outputs.markdown }}
  sarif:
    description: The path of the SARIF log.
    value: ${{ steps.review.outputs.sarif }}
  rdjsonl:
    description: The path of the diagnostics for reviewdog.
    value: ${{ steps.review.outputs.rdjsonl }}

runs:
  using: composite
  steps:
    # hashFiles sees only the workspace, which the action's own checkout is not in.
    - id: key
      name: Name the build
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find go.mod go.sum accelerators cmd dataset gnn graph internal parser predict train -type f |
          LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "key=loopcast-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$digest" >>"$GITHUB_OUTPUT"

    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/loopcast-bin
        key: ${{ steps.key.outputs.key }}

    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Build loopcast
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        GOWORK=off CGO_ENABLED=1 go build -buildvcs=false -o "$RUNNER_TEMP/loopcast-bin/loopcast" ./cmd/loopcast

    # It is saved here, since a cache's own last step is skipped when the gate fails the job.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/loopcast-bin
        key: ${{ steps.key.outputs.key }}

    - id: review
      name: Review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LOOPCAST_BASE: ${{ inputs.base }}
        LOOPCAST_PULL_BASE: ${{ github.event.pull_request.base.sha }}
        LOOPCAST_HEAD: ${{ github.event_name == 'pull_request' && github.event.pull_request.head.sha || '' }}
        LOOPCAST_FAIL_ON: ${{ inputs.fail-on }}
        LOOPCAST_ARGS: ${{ inputs.args }}
        LOOPCAST_BINARY: ${{ inputs.binary }}
      run: |
        if [ -z "$LOOPCAST_BASE" ]; then
          echo "::error::loopcast needs the base input when the event is no pull request"
          exit 2
        fi
        review=("${LOOPCAST_BINARY:-$RUNNER_TEMP/loopcast-bin/loopcast}" review "--base=$LOOPCAST_BASE")
        # The checkout may merge the pull request into a commit that is newer than base.sha.
        if [ -n "${LOOPCAST_HEAD:-}" ] && [ "$LOOPCAST_BASE" = "${LOOPCAST_PULL_BASE:-}" ]; then
          review+=("--head=$LOOPCAST_HEAD")
        fi
        if [ -n "$LOOPCAST_FAIL_ON" ]; then review+=("--fail-on=$LOOPCAST_FAIL_ON"); fi
        while IFS= read -r argument; do
          if [ -n "$argument" ]; then review+=("$argument"); fi
        done <<<"$LOOPCAST_ARGS"

        out=$(mktemp -d "$RUNNER_TEMP/loopcast.XXXXXX")
        status=0
        for format in github markdown sarif rdjsonl; do
          "${review[@]}" --format "$format" -o "$out/loopcast.$format" 2>"$out/log" || status=$?
          if [ ! -f "$out/loopcast.$format" ]; then break; fi
          echo "$format=$out/loopcast.$format" >>"$GITHUB_OUTPUT"
        done

        # Warnings quote the change's text, which the runner must not take for commands.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        cat "$out/log"
        echo "::$token::"
        if [ -f "$out/loopcast.markdown" ]; then
          cat "$out/loopcast.github"
          cat "$out/loopcast.markdown" >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
