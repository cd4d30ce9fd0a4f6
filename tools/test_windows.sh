#!/bin/sh
# Runs the core of the tests under Wine, with a real Windows Python. Any arguments go to pytest in place of that core.
# It needs wine, micromamba and GNU ld, and keeps all that it installs in .windows/.
# Wine 8 misreports a worker's processor time, so the test of an endless loop passes only beside an idle processor.
set -eu
cd "$(dirname "$0")/.."
folder=$PWD/.windows

export WINEPREFIX="$folder/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine's C runtime lacks functions that NumPy 2 calls, so Python's copy comes first. The rest would open dialogs.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
unset LANG LANGUAGE  # Windows sets neither.
mkdir -p "$WINEPREFIX"
trap 'wineserver -k || true' EXIT

# Python cannot start under Wine with a plain file as a standard stream, so its output goes through a pipe.
windows() {
    { wine "$@" </dev/null 2>&1 && echo 0 >"$folder/status" || echo $? >"$folder/status"; } | cat
    return "$(cat "$folder/status")"
}

if ! cmp -s pyproject.toml "$folder/installed.toml"; then
    rm -rf "$folder/python" "$WINEPREFIX/drive_c/venv"
    micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 \
        --override-channels --channel conda-forge python=3.11
    rm -rf "$folder/python/lib"  # micromamba puts pip here, where it would hide the standard library in Lib.
    wine winecfg -v win10 >/dev/null 2>&1
    # Wine 8 lacks the library from which Rust's wheels get random bytes. This one forwards to an older call.
    if [ ! -e "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" ]; then
        echo 'EXPORTS ProcessPrng = advapi32.SystemFunction036' >"$folder/random.def"
        ld -m i386pep --shared --entry 0 -o "$folder/python/bcryptprimitives.dll" "$folder/random.def"
    fi
    windows "$folder/python/python.exe" -m venv 'C:\venv'
    windows 'C:\venv\Scripts\pip.exe' install --quiet --no-compile --editable . hatchling hypothesis ipykernel nbclient pandas
    # NumPy's default integer has 32 bits on Windows before version 2.
    windows 'C:\venv\Scripts\pip.exe' install --quiet --no-compile --no-deps --target 'C:\venv\numpy1\site-packages' 'numpy<2'
    cp pyproject.toml "$folder/installed.toml"
fi

run_tests() {
    windows 'C:\venv\Scripts\python.exe' -m pytest -q -p no:cacheprovider "$@"
}

if [ $# -gt 0 ]; then
    run_tests "$@"
    exit
fi
run_tests tests/windows tests/sandbox/test_no_sandbox.py tests/sandbox/test_unruly_code.py \
    tests/submissions/test_files.py tests/grading/test_probes.py tests/cli/test_run.py tests/practice
export PYTHONPATH='C:\venv\numpy1\site-packages'
run_tests tests/windows -k full_marks
