name: Test and build

on: [push, pull_request]

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: "1"
  PYTHONUTF8: "1"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The footage is not public, so the tests that need it skip here.
      - run: python packaging/run.py test
      - run: python packaging/run.py build
      - name: Run a real detection from another folder
        working-directory: ${{ runner.temp }}
        run: '"$GITHUB_WORKSPACE/dist/eyesign/eyesign" doctor'
      # An archive keeps the permissions and links that an upload would lose.
      - run: cd dist && tar -czf ../eyesign.tar.gz eyesign*
      - uses: actions/upload-artifact@v4
        with:
          name: eyesign-${{ matrix.os }}
          path: eyesign.tar.gz

  installer:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: python3 packaging/run.py build --windows
      - uses: actions/upload-artifact@v4
        with:
          name: eyesign-setup
          path: dist/eyesign-setup.exe

  install:
    needs: installer
    runs-on: windows-latest
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: eyesign-setup
      - run: exit (Start-Process ./eyesign-setup.exe /S -Wait -PassThru).ExitCode
      - run: '& "$env:LOCALAPPDATA/Programs/eyesign/app/eyesign.exe" doctor'
