name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Install Blender and a display
        run: |
          sudo apt-get update
          sudo apt-get install -y blender python3-numpy xvfb xauth
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - name: Check the Python scripts
        run: |
          pipx run ruff check --no-cache .
          for folder in resources/blender resources/md; do
            pipx run mypy --ignore-missing-imports --disallow-untyped-defs "$folder"
          done
      - name: Fetch Electron
        run: |
          npx --no install-electron
          echo "GARMENT_TEST_ELECTRON=$PWD/node_modules/electron/dist/electron" >> "$GITHUB_ENV"
      - run: npm test
