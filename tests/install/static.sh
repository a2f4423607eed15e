#!/usr/bin/env bash
# The tarball's binary does the main job in a root that holds nothing but itself and the inputs.
source tests/install/support.bash

tar -xzf "$build"/packages/spent-*.tar.gz --strip-components=1
[[ -s share/man/man1/spent.1 ]] || fail "the tarball lacks the manual"
for holder in libc6-dev libstdc++ libre2-dev libzstd-dev libfmt-dev libcli11-dev rapidjson-dev preact uplot \
  /usr/share/common-licenses/Apache-2.0; do
  expect "$holder" grep '^======== ' share/doc/spent/third-party-notices.txt
done
expect "$(cat "$checkout/node_modules/preact/LICENSE")" cat share/doc/spent/third-party-notices.txt
mkdir root
mv bin/spent root
cd root

if ((EUID == 0)); then
  alone=(chroot . /spent)
else
  alone=(unshare --map-root-user --root=. /spent)
fi
main_job "${alone[@]}"

# It draws in colour with no terminfo files, and in ASCII, since there are no locales either.
PYTHONPATH=$checkout/scripts python3 -B - "cd $PWD && ${alone[*]} explore r/model.out" <<'EOF'
import sys
from tmux_shell import Terminal

with Terminal() as terminal:
    terminal.run(sys.argv[1])
    terminal.wait_for("model.R:14 takes 53%")
    terminal.keys("Down", "Down", "Enter")
    terminal.wait_for("[6 Source]", "- model.R:21")
    assert "38;5;" in terminal.screen(colours=True)
EOF
