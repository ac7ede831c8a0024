# Measures each pull request of an llvm-project fork, and comments with the report.
# The runner needs regbench and gh. It only submits: workers build the branch.
# Pull requests from other forks get no secrets, so they are left out.
name: regbench
on: pull_request

concurrency:
  group: regbench-${{ github.event.number }}
  cancel-in-progress: true

permissions:
  contents: read
  pull-requests: write

jobs:
  measure:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, regbench]
    steps:
      - uses: actions/checkout@v4
        with:
          # All branches and tags: the base is the nearest merge base with main,
          # a release/* branch or an llvmorg-* tag.
          fetch-depth: 0
          filter: blob:none
          sparse-checkout: .github
      - name: Measure
        env:
          REGBENCH_COORDINATOR: ${{ vars.REGBENCH_COORDINATOR }}
          REGBENCH_TOKEN: ${{ secrets.REGBENCH_TOKEN }}
          BRANCH: ${{ github.head_ref }}
        run: regbench submit --head "origin/$BRANCH" --quick --output report.md --fail-on failure
      - name: Comment
        if: ${{ !cancelled() && hashFiles('report.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh pr comment ${{ github.event.number }} --body-file report.md
