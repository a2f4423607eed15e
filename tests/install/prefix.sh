#!/usr/bin/env bash
# `make install` into a staging folder gives a working command and its manual pages.
source tests/install/support.bash

# -o: the build is done, and is not to be configured again.
make -s -C "$checkout" -o build install DESTDIR="$scratch/stage area" PREFIX=/opt/spent >/dev/null
prefix="$scratch/stage area/opt/spent"
main_job "$prefix/bin/spent"

export MANPATH=$prefix/share/man MANWIDTH=200
expect 'EXIT STATUS' man spent
expect '--fail-over PERCENT' man spent diff
expect 'function, line, file, module' man spent-top
expect '--all-users' man spent jobs
expect '--since TIME' man spent fetch
expect '--month MONTH' man spent statements
expect 'spent explore' man spent explore
for page in "$MANPATH"/man1/*; do
  complaints=$(man --warnings=w -l "$page" 2>&1 >/dev/null)
  [[ -z $complaints ]] || fail "$page: $complaints"
done
