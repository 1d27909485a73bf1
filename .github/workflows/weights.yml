# On a pull request: names the benchmarks whose work changed.
# Started by hand on a branch: measures in shards on reference machines, and posts the diff.
name: Weights

on:
  pull_request:
  workflow_dispatch:
    inputs:
      force:
        description: Measure everything, also what has not changed
        type: boolean
        default: false

permissions:
  contents: read

concurrency: weights-${{ github.ref }}

env:
  # In another repository, install Weighbridge in a step and name its binary here.
  WEIGHBRIDGE: scripts/node

jobs:
  stale:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: '"$WEIGHBRIDGE" weights check --stale'

  pack:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      # Built once, so that every shard measures the same bytes. Tar keeps the binary executable.
      - run: |
          "$WEIGHBRIDGE" weights pack "$RUNNER_TEMP/pack"
          tar -C "$RUNNER_TEMP" -cf pack.tar pack
      - uses: actions/upload-artifact@v7
        with:
          name: pack
          path: pack.tar

  measure:
    needs: pack
    # Machines that match the hardware profile, with one runner on each.
    runs-on: [self-hosted, weighbridge-reference]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: rm -rf pack pack.tar
      - uses: actions/download-artifact@v8
        with:
          name: pack
      - env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          FORCE: ${{ inputs.force && '--force' || '' }}
        # Exit code 1 is a failed benchmark: the merge reports it, beside the other results.
        run: |
          tar -xf pack.tar
          cd pack
          ./weighbridge-node weights regenerate --shard "$SHARD" ${FORCE:+"$FORCE"} || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: pack/results/*/shards/
          if-no-files-found: error

  merge:
    needs: measure
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: ${{ runner.temp }}/artifacts
      - id: merge
        run: |
          tar -C "$RUNNER_TEMP" -xf "$RUNNER_TEMP/artifacts/pack/pack.tar"
          status=0
          "$RUNNER_TEMP/pack/weighbridge-node" weights merge "$RUNNER_TEMP/artifacts" \
            --packed "$RUNNER_TEMP/pack" --markdown "$RUNNER_TEMP/diff.md" || status=$?
          [ "$status" -le 1 ]
          echo "status=$status" >> "$GITHUB_OUTPUT"
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/weights.patch"
      - uses: actions/upload-artifact@v7
        with:
          name: weights.patch
          path: ${{ runner.temp }}/weights.patch
      - name: Post the diff on the branch's pull request
        env:
          GH_TOKEN: ${{ github.token }}
        # A comment holds 65,536 characters. The job's summary has the whole diff.
        run: |
          number=$(gh pr list --head "$GITHUB_REF_NAME" --json number --jq '.[0].number // empty')
          if [ -n "$number" ]; then
            head -c 65000 "$RUNNER_TEMP/diff.md" | gh pr comment "$number" --body-file -
          fi
      - name: Fail if a benchmark failed or a call does not fit in a block
        if: steps.merge.outputs.status != '0'
        run: exit 1
