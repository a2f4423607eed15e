#!/usr/bin/env bash
# The .deb holds a working command, and depends on the package of every library that it loads.
source tests/install/support.bash

deb=$(echo "$build"/packages/spent_*.deb)
dpkg-deb --extract "$deb" root
main_job root/usr/bin/spent

for file in man/man1/spent.1 bash-completion/completions/spent zsh/vendor-completions/_spent \
  doc/spent/{install.md,third-party-notices.txt}; do
  [[ -s root/usr/share/$file ]] || fail "the package lacks $file"
done

depends=", $(dpkg-deb --field "$deb" Depends) "
libraries=$(readelf --dynamic root/usr/bin/spent | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
[[ $libraries == *libre2* ]] || fail "expected a dynamic binary, but it needs: $libraries"
for library in $libraries; do
  owner=$(dpkg-query --search "*/$(gcc -print-multiarch)/$library" | sed -n '1s/:.*//p')
  [[ $depends == *", $owner"[\ ,]* ]] || fail "$library is in $owner, which Depends lacks: $depends"
done
[[ $depends != *-dev[\ ,]* ]] || fail "Depends names a development package: $depends"
