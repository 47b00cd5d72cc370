name: Windows package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: windows-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Fetch Electron
        run: |
          npx --no install-electron
          "GARMENT_TEST_ELECTRON=$PWD\node_modules\electron\dist\electron.exe" >> $env:GITHUB_ENV
      - run: npm test

  package:
    runs-on: windows-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      # This Node goes into the package, for the garment command.
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run dist

      - name: Install
        run: |
          $setup = Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList '/S' -PassThru -Wait
          if ($setup.ExitCode -ne 0) { throw "The installer ended with $($setup.ExitCode)." }
          $program = Get-Item "$env:LOCALAPPDATA/Programs/*/Garment Studio.exe"
          $version = (Get-Content package.json | ConvertFrom-Json).version
          if ($program.VersionInfo.FileVersion -notlike "$version*") { throw 'The version details are wrong.' }
          $path = [Environment]::GetEnvironmentVariable('Path', 'User') -split ';'
          if ($path -notcontains "$($program.DirectoryName)\bin") { throw 'garment is not on the PATH.' }
          "GARMENT_TEST_PACKAGE=$($program.DirectoryName)" >> $env:GITHUB_ENV
      - name: Test the installed app
        run: npx vitest run test/package
      - name: Uninstall
        run: |
          $folder = $env:GARMENT_TEST_PACKAGE
          Start-Process "$folder/Uninstall Garment Studio.exe" -ArgumentList '/S' -Wait
          if (Test-Path "$folder/Garment Studio.exe") { throw 'The program is still there.' }
          $path = [Environment]::GetEnvironmentVariable('Path', 'User') -split ';'
          if ($path -contains "$folder\bin") { throw 'garment is still on the PATH.' }

      - name: Test the portable zip
        run: |
          $env:GARMENT_TEST_PACKAGE = Join-Path $env:RUNNER_TEMP 'portable app'
          Expand-Archive (Get-Item dist/*-portable.zip).FullName $env:GARMENT_TEST_PACKAGE
          npx vitest run test/package

      - uses: actions/upload-artifact@v4
        with:
          name: garment-studio-windows
          path: |
            dist/*-setup.exe
            dist/*-portable.zip
          compression-level: 0
          if-no-files-found: error
